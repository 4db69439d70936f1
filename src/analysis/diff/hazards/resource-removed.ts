import { getIn } from '../../../base/values/json';
import { isKind, refOf } from '../../../base/values/object';
import { SYNC_ANNOTATIONS } from '../../snapshot/sync';
import { dataLostWith, deletesClaims } from '../../snapshot/sync-losses';
import { GITOPS_TOOLS } from '../../snapshot/sync-units';
import { count } from '../../../base/diagnostics/words';
import type { ClusterDiff, ObjectDiff, WorkloadDiff } from '../cluster-diff';
import { claimsLeftBy, movesToEmptyClaims, startsEmpty, stepsForMoves } from '../claims-left';
import { unforceSteps } from '../force-steps';
import { lossOf } from '../losses';
import { successorOf } from '../successors';
import { namesOfTools, pruningIn } from '../sync-outcome';
import { titleOf } from '../title';
import { stillUse, usesOf } from '../users';
import { termsOf, type Wordings } from '../wording';
import type { HazardRule, Warning } from './rule';

const UNUSED_HINT =
  'Check that nothing still uses it. A new name or namespace deletes the old object without waiting for the new one: to avoid a gap, add the new one in an earlier change.';

const CLAIMS_HINT =
  'Check that nothing still uses it. A claim under a new name or namespace starts empty: take a backup, and restore it there.';

const OTHER_KIND_HINT = 'To avoid a gap, add the new workload under another name in an earlier change.';

const EXTERNAL_HINT = `To leave it running, first merge the annotations "${SYNC_ANNOTATIONS.syncOptions}: Prune=false" and "${SYNC_ANNOTATIONS.fluxPrune}: disabled" on it. Make it external once they have synced.`;

const retainHint = (when: string): string =>
  `To keep the claims, first merge "persistentVolumeClaimRetentionPolicy.${when}: Retain", and let it sync.`;

export const resourceRemoved: HazardRule = (diff, wordings) => [
  ...diff.objects.flatMap((each) => (each.action === 'delete' ? deletion(diff, each) : recreation(each))),
  ...diff.objects.flatMap(lostLoadBalancer),
  ...diff.workloads.flatMap(scaleDown),
  ...prunedTooEarly(diff, wordings),
];

/** The merge that turns pruning off may be synced by a unit that still has it on. */
function prunedTooEarly({ before, after, objects }: ClusterDiff, wordings: Wordings): Warning[] {
  const deleted = objects.filter(({ action }) => action === 'delete');
  const [first] = deleted;
  if (!first) return [];
  const tools = GITOPS_TOOLS.filter(
    (tool) => pruningIn(before, tool) === 'always' && (pruningIn(after, tool) ?? 'always') !== 'always',
  );
  if (tools.length === 0) return [];
  const others = deleted.length > 1 ? ` and ${count(deleted.length - 1, 'other object')}` : '';
  const { stopPruning } = termsOf(first.source.kind === 'manifests' ? undefined : wordings.gitops);
  return [
    {
      object: first.object,
      message: `This change turns pruning off, but ${namesOfTools(tools)} may sync it with pruning still on, and so delete ${titleOf(first.object)}${others}.`,
      hint: `${stopPruning} Remove the objects in a later merge.`,
    },
  ];
}

function deletion(diff: ClusterDiff, removed: ObjectDiff): Warning[] {
  const { object, turnsExternal } = removed;
  const loss = lossOf(diff, removed);
  const deleted = loss ? `deleted, with ${loss}` : 'deleted';
  if (turnsExternal) {
    const message = `${titleOf(object)} becomes external. It leaves the output, so it is ${deleted}.`;
    return [{ object, message, hint: EXTERNAL_HINT }];
  }
  if (loss === undefined) return [];
  const gone = removed.workload?.before;
  const successor = gone && successorOf(gone, diff);
  const left = gone ? claimsLeftBy(gone, diff) : '';
  const moves = gone && successor ? movesToEmptyClaims(gone, successor, diff) : [];
  const steps =
    gone && successor && moves.length > 0 ? stepsForMoves(gone, successor, moves, diff) : undefined;
  const retain = deletesClaims(object, 'whenDeleted') ? retainHint('whenDeleted') : undefined;
  // Kubernetes cannot turn one kind of workload into another, so the old one is deleted.
  if (successor && successor.name === gone.name && successor.namespace === gone.namespace) {
    const message = `${titleOf(object)} is replaced by a ${successor.kind.kind}. It is deleted, with ${loss}, and nothing waits for the new pods.${left}`;
    return [{ object, message, hint: steps ?? [OTHER_KIND_HINT, retain].filter(Boolean).join(' ') }];
  }
  const uses = usesOf(diff, refOf(object));
  const used = uses.length > 0 ? ` ${stillUse(uses, 'it')}.` : '';
  const empty = successor && steps ? ` ${startsEmpty(gone, successor)}` : '';
  const message = `${titleOf(object)} is ${deleted}.${used}${empty}${left}`;
  return [{ object, message, hint: steps ?? retain ?? (left ? CLAIMS_HINT : UNUSED_HINT) }];
}

function recreation(diff: ObjectDiff): Warning[] {
  const { object, before, recreatedBy } = diff;
  const loss = before && recreatedBy.length > 0 && dataLostWith(before);
  if (!loss) return [];
  const message = `${namesOfTools(recreatedBy)} will make ${titleOf(object)} anew. The old one is deleted, with ${loss}.`;
  return [{ object, message, hint: unforceSteps(diff, before) }];
}

function lostLoadBalancer({ object, before, after }: ObjectDiff): Warning[] {
  const [had, has] = [before, after].map((each) => getIn(each, ['spec', 'type']) === 'LoadBalancer');
  if (!after || !had || has || !isKind(object, '', 'Service')) return [];
  const message = `${titleOf(object)} loses its load balancer, with the address that outside clients call.`;
  return [
    { object, message, hint: 'Move those clients in an earlier change. The address may not come back.' },
  ];
}

function scaleDown({ before, after }: WorkloadDiff): Warning[] {
  if (!before?.replicas || !after?.replicas || !deletesClaims(after.object, 'whenScaled')) return [];
  const lost = before.replicas.min - after.replicas.max;
  if (lost <= 0 || after.replicas.unbounded) return [];
  const message = `${titleOf(after.object)} has "whenScaled: Delete", so the claims of ${count(lost, 'pod')} are deleted, with their data.`;
  return [{ object: after.object, message, hint: retainHint('whenScaled') }];
}

import { unansweredIn, wasAnswered } from '../../reachability/calls';
import { isImplied } from '../../snapshot/implied-objects';
import { isMadeByOperator, knownKeysOf, placesOf } from '../../snapshot/operator-made';
import { isGrant, podReferences, writtenKeys } from '../../snapshot/references';
import { Workload } from '../../snapshot/workload';
import { quote, quoteAll } from '../../../base/diagnostics/words';
import { groupBy } from '../../../base/values/collections';
import { identityOf, identityOfRef, isKind, refOf, type KubeObject } from '../../../base/values/object';
import { oncePer } from '../../../base/values/once';
import { keepsServiceAccount } from '../../../kubernetes/updates/restarts';
import type { ClusterDiff, ObjectDiff } from '../cluster-diff';
import { lossOf } from '../losses';
import { titleOf } from '../title';
import { stillUse, usesOf, type Use } from '../users';
import type { HazardRule, Warning } from './rule';
import { unservedService } from './unserved-service';

const HINT = 'Keep it, or stop using it in the same change.';

export const removedInUse: HazardRule = (diff) => [
  ...diff.objects.flatMap((each) => {
    if (each.action === 'delete') return [...removedObject(diff, each), ...noLongerMade(diff, each)];
    if (each.action !== 'update') return [];
    return [...unservedService(diff, each), ...noLongerMade(diff, each), ...removedKeys(diff, each)];
  }),
  ...removedPorts(diff),
];

function removedPorts({ before, after, objects }: ClusterDiff): Warning[] {
  if (!objects.some(({ action, object }) => action === 'update' && isKind(object, '', 'Service'))) return [];
  const cut = unansweredIn(after).filter((call) => wasAnswered(call, before));
  return [...groupBy(cut, ({ service, port }) => `${service.identity} ${port}`).values()].map((calls) => {
    const [{ service, port }] = calls;
    const message = `${titleOf(service.object)} loses port ${port}, but ${stillUse(calls, 'it')}.`;
    return { object: service.object, message, hint: HINT };
  });
}

function removedObject(diff: ClusterDiff, removed: ObjectDiff): Warning[] {
  const { object, turnsExternal } = removed;
  // Those are reported as `resource-removed`.
  if (turnsExternal || lossOf(diff, removed)) return [];
  const ref = refOf(object);
  if (isImplied(diff.after, ref) || isMadeByOperator(diff.after, ref)) return [];
  const uses = usesOf(diff, ref).filter((use) => !isGrant(use));
  if (uses.length === 0)
    return [...restoredAccount(diff, object), ...prunedBeforeJobs(diff, object)].slice(0, 1);
  const message = `${titleOf(object)} is deleted, but ${stillUse(uses, 'it')}.${effectOn(uses)}`;
  return [{ object, message, hint: HINT }];
}

/** A workload that only leaves out the name of its account goes on using that account. */
function restoredAccount(diff: ClusterDiff, account: KubeObject): Warning[] {
  const [user] = keptAccounts(diff).get(identityOf(account)) ?? [];
  if (!user) return [];
  const message = `${titleOf(account)} is deleted, but ${titleOf(user.from.object)} still uses it, since Kubernetes restores a name that is left out. New pods cannot start.`;
  return [{ object: account, message, hint: 'Set serviceAccountName: default.' }];
}

const keptAccounts = oncePer(({ objects }: ClusterDiff) => {
  const uses = objects.flatMap(({ before, differences, recreatedBy, workload }) =>
    before &&
    workload?.before &&
    recreatedBy.length === 0 &&
    differences.some((each) => keepsServiceAccount(before, each))
      ? podReferences(workload.before).filter(({ target }) => target.kind === 'ServiceAccount')
      : [],
  );
  return groupBy(uses, ({ target }) => identityOfRef(target));
});

function prunedBeforeJobs(diff: ClusterDiff, object: KubeObject): Warning[] {
  const [held] = heldBackUsers(diff).get(identityOf(object)) ?? [];
  if (!held) return [];
  const message = `${titleOf(object)} is deleted at once, but the old pods of ${titleOf(held.from.object)} need it until its jobs have passed. If one fails, no pod can be replaced.`;
  return [{ object, message, hint: 'Delete it in a later merge.' }];
}

/** What the old pods use, of each workload whose Kustomization waits for another's new jobs. */
const heldBackUsers = oncePer(({ objects, workloads, after }: ClusterDiff) => {
  const awaited = new Set(
    objects.flatMap(({ action, object, workload }) => {
      const job = action !== 'none' && isKind(object, 'batch', 'Job') ? workload?.after : undefined;
      const sync = job && after.syncOf(job, 'flux');
      return sync?.settings.waits ? sync.name : [];
    }),
  );
  const uses = workloads.flatMap(({ before: old, after: next }) => {
    const isHeld = next && after.syncOf(next, 'flux')?.after.some((name) => awaited.has(name));
    return isHeld && old && !old.isStopped ? podReferences(old).filter((use) => !use.isOptional) : [];
  });
  return groupBy(uses, ({ target }) => identityOfRef(target));
});

function removedKeys(diff: ClusterDiff, { before, object }: ObjectDiff): Warning[] {
  if (!before || !(isKind(object, '', 'ConfigMap') || isKind(object, '', 'Secret'))) return [];
  const has = writtenKeys(object);
  const gone = new Set([...writtenKeys(before)].filter((key) => !has.has(key)));
  if (gone.size === 0 || isMadeByOperator(diff.after, refOf(object))) return [];
  return lostKeys(object, usesOf(diff, refOf(object)), (key) => gone.has(key));
}

function lostKeys(
  object: KubeObject,
  all: readonly Use[],
  isLost: (key: string) => boolean,
  place: string = '',
): Warning[] {
  const keysIn = (use: Use): string[] => (use.keys ?? []).map(({ key }) => key).filter(isLost);
  const uses = all.filter((use) => keysIn(use).length > 0);
  const keys = [...new Set(uses.flatMap(keysIn))];
  if (keys.length === 0) return [];
  const [noun, pronoun] = keys.length > 1 ? ['keys', 'them'] : ['key', 'it'];
  const message = `${titleOf(object)} loses the ${noun} ${quoteAll(keys)}${place}, but ${stillUse(uses, pronoun)}.${effectOn(uses)}`;
  return [{ object, message, hint: HINT }];
}

/** What an operator made for an object, and will not make once that is deleted or changed. */
function noLongerMade(diff: ClusterDiff, { object, before, action, turnsExternal }: ObjectDiff): Warning[] {
  const maker = before && !turnsExternal && diff.before.find(refOf(before));
  if (!maker || !maker.traits.makes) return [];
  return maker.traits.makes(maker.root).flatMap((made) => {
    const refs = placesOf(made, maker.object, diff.after);
    const title = `${made.kind} ${quote(made.name)}`;
    const gone = refs.filter((ref) => !diff.after.find(ref) && !isMadeByOperator(diff.after, ref));
    const uses = gone.flatMap((ref) => usesOf(diff, ref));
    if (uses.length > 0) {
      const change =
        action === 'delete' ? `is deleted, so nothing makes ${title}` : `no longer makes ${title}`;
      return { object, message: `${titleOf(object)} ${change}, but ${stillUse(uses, 'it')}.`, hint: HINT };
    }
    return refs.flatMap((ref) => {
      const [had, has] = [knownKeysOf(diff.before, ref)?.known, knownKeysOf(diff.after, ref)?.known];
      const isLost = (key: string): boolean => has !== undefined && !has.has(key) && had?.has(key) === true;
      return lostKeys(object, usesOf(diff, ref), isLost, ` of ${title}`);
    });
  });
}

/** A pod may still start without a pull secret, or without the class of a claim that it already has. */
function effectOn(uses: readonly Use[]): string {
  const blocksPods = ({ from, target, keys, isSubPath }: Use): boolean =>
    from instanceof Workload &&
    !isSubPath &&
    (keys !== undefined || !['Secret', 'StorageClass', 'Service'].includes(target.kind));
  if (uses.some(blocksPods)) return ' New pods cannot start.';
  return uses.some(({ isSubPath }) => isSubPath) ? ' New pods get an empty folder in place of the file.' : '';
}

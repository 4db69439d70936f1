import { getIn } from '../../../../base/values/json';
import {
  claimsOf,
  hasAccessMode,
  volumesFor,
  volumeTermsOf,
  type NamedClaim,
} from '../../../scheduling/volumes';
import type { Snapshot } from '../../../snapshot/snapshot';
import type { SourcedObject } from '../../../snapshot/objects';
import { rolloutOf } from '../../../snapshot/rollout';
import { count, quote } from '../../../../base/diagnostics/words';
import type { Workload } from '../../../snapshot/workload';
import { HOSTNAME } from '../../../../kubernetes/well-known';
import { mountedClaims } from '../../../snapshot/mounted-claims';
import { defineRule } from '../../rule';
import { nameOf } from '../../wording';

export default defineRule({
  code: 'rolling-with-rwo-volume',
  severity: 'warning',
  summary: 'A rolling update needs a ReadWriteOnce volume in two pods at once.',
  check(model, report) {
    for (const workload of model.written) {
      for (const mounted of claimsOf(model, workload)) {
        const { name, claim } = mounted;
        const mode = claim && exclusiveMode(claim);
        const rollout = mode && rolloutOf(workload);
        // One replica with no surge stops before its successor starts.
        const overlaps = rollout && !(rollout.surge === 0 && workload.replicas?.max === 1);
        const isShared = mode === 'ReadWriteOnce' && isNeededOnSeveralNodes(model, workload, mounted);
        if (!overlaps && !isShared) continue;
        // Nothing attaches an NFS volume to a node, so any node can mount it. The scheduler still enforces ReadWriteOncePod.
        if (mode === 'ReadWriteOnce' && claim && isOnNfs(model, claim)) continue;
        const [cause, remedy] = isShared
          ? [
              `runs ${count(workload.replicas?.min ?? 0, 'pod')}`,
              `Run one pod${overlaps ? ' under Recreate' : ''}, give each its own claim with a StatefulSet`,
            ]
          : [
              'rolls out by running a new pod beside the old',
              `Set ${model.wordingOf(workload).strategy} to Recreate`,
            ];
        report({
          about: workload,
          location: overlaps ? workload.locateStrategy() : workload.locateReplicas('min'),
          message:
            `${nameOf(workload)} ${cause}, but claim ${quote(name)} is ${mode}. ` +
            `${isShared ? 'All but one' : 'The new pod'} may wait for the volume for ever, or write to it at the same time.`,
          hint: `${remedy}, or use a ReadWriteMany volume.`,
        });
        break;
      }
    }
  },
});

function isNeededOnSeveralNodes(model: Snapshot, workload: Workload, mounted: NamedClaim): boolean {
  if ((workload.replicas?.min ?? 0) < 2 || hasAccessMode(mounted.claim?.object, 'ReadOnlyMany')) return false;
  // A StatefulSet's claim template takes the place of a volume of its name.
  if (!mountedClaims(workload).some(({ name, template }) => name === mounted.name && !template)) return false;
  const { nodeName, nodeSelector, affinity } = workload.pod.spec;
  const wishes = JSON.stringify([nodeSelector, affinity?.nodeAffinity, volumeTermsOf(model, mounted)]);
  return !nodeName && !affinity?.podAffinity && !wishes.includes(HOSTNAME);
}

function exclusiveMode(claim: SourcedObject): string | undefined {
  if (hasAccessMode(claim.object, 'ReadWriteMany')) return undefined;
  return ['ReadWriteOncePod', 'ReadWriteOnce'].find((mode) => hasAccessMode(claim.object, mode));
}

function isOnNfs(model: Snapshot, claim: SourcedObject): boolean {
  const volumes = volumesFor(model, claim);
  return volumes.length > 0 && volumes.every(({ object }) => getIn(object, ['spec', 'nfs']));
}

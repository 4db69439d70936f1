import type { ClusterModel } from '../../../cluster/model';
import { mountedClaims } from '../../../cluster/mounted-claims';
import type { SourcedObject } from '../../../cluster/objects';
import { SYNC_ANNOTATIONS, waveOf } from '../../../cluster/sync';
import type { Workload } from '../../../cluster/workload';
import { addTo } from '../../../values/collections';
import { getIn } from '../../../values/json';
import { defineRule } from '../../rule';
import { nameOf } from '../../wording';

export default defineRule({
  code: 'sync-wave-blocked',
  severity: 'warning',
  summary: 'An object in an earlier sync wave cannot be healthy until a later one is applied.',
  needs: ['argocd'],
  check(model, report) {
    if (!model.written.some(({ object }) => waveOf(object) > 0)) return;
    for (const [waiting, workloads] of waitingObjects(model)) {
      const [first] = workloads.toSorted((a, b) => waveOf(a.object) - waveOf(b.object));
      if (!first || first.isExternal || waiting.isExternal) continue;
      const wave = waveOf(first.object);
      if (wave <= waveOf(waiting.object)) continue;
      report({
        about: waiting,
        location: waiting.locate('metadata', 'name'),
        message:
          `${nameOf(waiting)} may not be healthy until ${nameOf(first)} exists, which is in the later sync wave ${wave}. ` +
          'On a first sync, Argo CD would wait for ever.',
        hint: `Give it the annotation ${SYNC_ANNOTATIONS.wave}: "${wave}".`,
      });
    }
  },
});

/** An autoscaler waits for its target, and a claim may wait for the first pod that mounts it. */
function waitingObjects(model: ClusterModel): Map<SourcedObject, Workload[]> {
  const waiting = new Map<SourcedObject, Workload[]>();
  for (const workload of model.running) {
    if (workload.autoscaler) addTo(waiting, workload.autoscaler, workload);
    for (const { name } of mountedClaims(workload)) {
      const claim = model.find({
        group: '',
        kind: 'PersistentVolumeClaim',
        namespace: workload.namespace,
        name,
      });
      if (claim && !getIn(claim.object, ['spec', 'volumeName'])) addTo(waiting, claim, workload);
    }
  }
  return waiting;
}

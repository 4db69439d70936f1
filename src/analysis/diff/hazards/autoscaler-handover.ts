import { writtenReplicas } from '../../snapshot/replicas';
import { count } from '../../../base/diagnostics/words';
import { handoverSteps } from '../remedies';
import { titleOf } from '../title';
import type { HazardRule } from './rule';

export const autoscalerHandover: HazardRule = ({ workloads }) =>
  workloads.flatMap(({ before, after }) => {
    if (!before || !after?.replicas || writtenReplicas(after.object) !== undefined) return [];
    const replicas = writtenReplicas(before.object) ?? 0;
    if (replicas <= 1) return [];
    // Only rendered manifests have no way to say that an autoscaler exists elsewhere.
    const isUnscaled = !after.autoscaler && after.source.kind === 'manifests';
    const drop = `The sync drops it from ${count(replicas, 'pod')} to 1`;
    const outcome = after.isTakenOver
      ? `hands its pods to another workload. ${drop}, before those of the other are ready.`
      : isUnscaled
        ? `loses its replica count, and no autoscaler among the objects aims at it. ${drop}.`
        : `hands its replica count to an autoscaler. ${drop}, until the autoscaler raises it to its own minimum.`;
    return {
      object: after.object,
      message: `${titleOf(after.object)} ${outcome}`,
      hint: handoverSteps(after.object, replicas),
    };
  });

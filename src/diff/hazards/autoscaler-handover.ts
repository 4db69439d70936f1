import { writtenReplicas } from '../../cluster/replicas';
import { count } from '../../diagnostics/words';
import { handoverSteps } from '../remedies';
import { titleOf } from '../title';
import type { HazardRule } from './rule';

export const autoscalerHandover: HazardRule = ({ workloads }) =>
  workloads.flatMap(({ before, after }) => {
    if (!before || !after?.replicas || writtenReplicas(after.object) !== undefined) return [];
    const replicas = writtenReplicas(before.object) ?? 0;
    if (replicas <= 1) return [];
    return {
      object: after.object,
      message: `${titleOf(after.object)} hands its replica count to an autoscaler. The sync drops it from ${count(replicas, 'pod')} to 1, until the autoscaler raises it to its own minimum.`,
      hint: handoverSteps(after.object, replicas),
    };
  });

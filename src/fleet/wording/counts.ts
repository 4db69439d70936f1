import { replicasOf, writtenReplicas } from '../../analysis/snapshot/replicas';
import type { Workload } from '../../analysis/snapshot/workload';
import type { Difference } from '../../kubernetes/updates/compare';
import type { WorkloadDiff } from '../../analysis/diff/cluster-diff';

export const COUNTS = ['minReplicas', 'maxReplicas'] as const;

/** `minReplicas` is absent if the count is left to an autoscaler that is not the Resource's own. */
type Counts = Partial<Record<(typeof COUNTS)[number], number>>;

/** The change of a workload's replica counts, which lie in two objects. */
export function countDifferences(workload: WorkloadDiff): Difference[] {
  if (!workload.before?.replicas || !workload.after?.replicas) return [];
  const [before, after] = [countsOf(workload.before), countsOf(workload.after)];
  const isExternal = ({ minReplicas }: Counts): boolean => minReplicas === undefined;
  if (isExternal(after)) return isExternal(before) ? [] : [{ path: ['autoscaler'], after: 'external' }];
  return [
    ...(isExternal(before) ? [{ path: ['autoscaler'], before: 'external' }] : []),
    ...COUNTS.filter((field) => before[field] !== after[field]).map((field) => ({
      path: [field],
      before: before[field],
      after: after[field],
    })),
  ];
}

/** An autoscaler that the user wrote under `objects` is reported separately. */
function countsOf({ object, autoscaler }: Workload): Counts {
  if (!autoscaler?.isGenerated) return { minReplicas: writtenReplicas(object) };
  const { min, max } = replicasOf(object, autoscaler.object);
  return { minReplicas: min, maxReplicas: max };
}

import { oncePer } from '../../base/values/once';
import { cached } from '../../base/values/collections';
import type { Workload } from '../snapshot/workload';
import { demandsOf, runsToCompletion } from './assessment';
import type { Pod } from './pod';
import type { Demand } from './solver/question';

/**
 * The demands of these pods, with those that the scheduler cannot tell apart added up under the first of them. They fit
 * exactly if the separate demands do, and a large fleet has few. A shortage among them names the wrong workloads.
 */
export const pooledDemandsOf = oncePer((pods: readonly Pod[]): readonly Demand[] => {
  const counted = countedWorkloads(pods);
  const alikeBy = oncePer((_: Pod['eligibility']) =>
    oncePer((_: Pod['requests']) => new Map<string, { pod: Pod; count: number }>()),
  );
  const demands: Demand[] = [];
  for (const demand of demandsOf(pods)) {
    const { pod } = demand;
    if (pod.constraints.length > 0 || counted.has(pod.workload)) {
      demands.push(demand);
      continue;
    }
    const key = `${pod.confinement} ${runsToCompletion(pod)} ${pod.priority.className ?? ''}`;
    const pooled = cached(alikeBy(pod.eligibility)(pod.requests), key, () => {
      const first = { pod, count: 0 };
      demands.push(first);
      return first;
    });
    pooled.count += demand.count;
  }
  return demands;
});

/** The workloads that some pod's affinity or spread counts. */
function countedWorkloads(pods: readonly Pod[]): Set<Workload> {
  const terms = new Set(
    pods.flatMap(({ constraints }) => constraints.flatMap((each) => ('term' in each ? [each.term] : []))),
  );
  return new Set([...terms].flatMap(({ workloads }) => [...workloads]));
}

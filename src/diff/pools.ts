import type { ClusterModel } from '../cluster/model';
import type { Workload } from '../cluster/workload';
import { compareText } from '../diagnostics/words';
import { lastingPods } from '../scheduling/pool-usage';
import { add, podRequests, type Amounts } from '../scheduling/requests';
import { formatQuantity } from '../values/quantity';
import type { ClusterDiff } from './cluster-diff';
import { isKept } from './sync-outcome';
import type { PoolChange } from './types';

/** How much more or less each pool of one cluster is asked for at minimum replicas, as `berth pools` counts. */
export function poolChanges(diff: ClusterDiff): PoolChange[] {
  const totals = new Map<string | null, Amounts>();
  const tally = (model: ClusterModel, workload: Workload, sign: 1 | -1): void => {
    const pool = model.poolOf(workload);
    const pods = (pool ? lastingPods(model, workload, pool) : workload.replicas)?.min ?? 0;
    const total = totals.get(pool?.name ?? null) ?? new Map();
    totals.set(pool?.name ?? null, total);
    add(total, podRequests(workload.pod.spec), sign * pods);
  };
  for (const { before, after } of diff.workloads) {
    if (before && (after || !isKept(before.object, diff.after.facts))) tally(diff.before, before, -1);
    if (after) tally(diff.after, after, 1);
  }
  return [...totals]
    .map(([pool, total]) => ({ cluster: diff.cluster, pool, requests: signed(total) }))
    .filter(({ requests }) => Object.keys(requests).length > 0)
    .sort((a, b) => compareText(a.pool ?? '', b.pool ?? ''));
}

function signed(total: Amounts): Record<string, string> {
  return Object.fromEntries(
    [...total]
      .filter(([, millis]) => millis !== 0n)
      .sort(([a], [b]) => compareText(a, b))
      .map(([resource, millis]) => [
        resource,
        `${millis > 0n ? '+' : ''}${formatQuantity(resource, millis)}`,
      ]),
  );
}

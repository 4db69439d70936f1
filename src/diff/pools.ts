import { add, podRequests, type Amounts } from '../scheduling/requests';
import { compareText } from '../diagnostics/words';
import { isObject } from '../values/json';
import { formatQuantity } from '../values/quantity';
import type { ObjectDiff } from './objects';
import type { PoolChange } from './types';
import { podSpecOf, type HostingDiff } from './workloads';

const SIGNS = [
  ['before', -1],
  ['after', 1],
] as const;

/** How much more or less each pool of one cluster is asked for, at minimum replicas. */
export function poolChanges(cluster: string, hostings: ReadonlyMap<ObjectDiff, HostingDiff>): PoolChange[] {
  const totals = new Map<string | null, Amounts>();
  for (const [diff, hosting] of hostings) {
    if (diff.action === 'keep') continue;
    for (const [side, sign] of SIGNS) {
      const [hosted, podSpec] = [hosting[side], podSpecOf(diff[side])];
      if (!hosted || !isObject(podSpec)) continue;
      // An external autoscaler's count is not in the output; the other side's is the best guess.
      const replicas = hosted.minReplicas ?? hosting.before?.minReplicas ?? hosting.after?.minReplicas ?? 1;
      const total = totals.get(hosted.pool) ?? new Map();
      totals.set(hosted.pool, total);
      add(total, podRequests(podSpec), sign * replicas);
    }
  }
  return [...totals]
    .map(([pool, total]) => ({ cluster, pool, requests: signed(total) }))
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

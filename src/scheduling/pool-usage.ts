import type { NodePoolFacts } from '../cluster/facts';
import type { ClusterModel } from '../cluster/model';
import type { Workload } from '../cluster/workload';
import { compareText } from '../diagnostics/words';
import { addTo } from '../values/collections';
import { isEmpty, type StringMap } from '../values/json';
import { formatQuantity } from '../values/quantity';
import { offeredBy, ONE_POD } from './needs';
import { lastingPods } from './pools';
import { add, amountsOf, podRequests, type Amounts } from './requests';

export interface PoolUsage {
  readonly cluster: string;
  readonly name: string;
  readonly displayName?: string;
  /** False if the pool has no `nodeSelector`, so that its workloads may run anywhere. */
  readonly pins: boolean;
  readonly maxNodes?: number;
  readonly workloads: readonly PoolWorkload[];
  /** cpu, memory, other resources by name, then pods. */
  readonly totals: readonly PoolTotal[];
}

export interface PoolWorkload {
  /** Set for a resource's own workload. */
  readonly slug?: string;
  readonly kind: string;
  readonly namespace?: string;
  readonly name: string;
  /** Both are 0 for a stopped resource, and for a Job, whose pods do not last. */
  readonly minReplicas: number;
  readonly maxReplicas: number;
  /** For one pod, as the scheduler counts them. */
  readonly requests: StringMap;
}

/** Quantities are written for people: `1500m`, `1.5Gi`. */
export interface PoolTotal {
  readonly resource: string;
  /** Requested with every workload at its fewest replicas, and at its most. */
  readonly atMin: string;
  readonly atMax: string;
  /** Absent unless the pool gives both `allocatable` and `max`. */
  readonly capacity?: string;
  /** Of `capacity`, rounded up, so that 100 always fits. Absent if that is unknown or 0. */
  readonly percentAtMin?: number;
  readonly percentAtMax?: number;
}

export function poolUsage(model: ClusterModel): PoolUsage[] {
  const { name, nodePools } = model.facts;
  const byPool = new Map<string | undefined, Workload[]>();
  for (const workload of model.workloads) addTo(byPool, model.poolOf(workload)?.name, workload);
  return nodePools.map((pool) => usageOf(name, pool, byPool.get(pool.name) ?? []));
}

function usageOf(cluster: string, pool: NodePoolFacts, members: readonly Workload[]): PoolUsage {
  const atMin: Amounts = new Map();
  const atMax: Amounts = new Map();
  const workloads = members.map((workload): PoolWorkload => {
    const { kind, metadata } = workload.object;
    const { min, max } = lastingPods(workload, pool);
    const requests = podRequests(workload.pod.spec);
    const withSlot = new Map(requests).set('pods', ONE_POD);
    add(atMin, withSlot, min);
    add(atMax, withSlot, max);
    return {
      slug: workload.resource?.slug,
      kind,
      namespace: metadata.namespace,
      name: metadata.name,
      minReplicas: min,
      maxReplicas: max,
      requests: Object.fromEntries(
        [...requests].map(([name, amount]) => [name, formatQuantity(name, amount)]),
      ),
    };
  });
  const names = [...atMax.keys(), ...amountsOf(pool.nodes?.allocatable).keys()].sort(compareText);
  const ordered = new Set(['cpu', 'memory', ...names.filter((name) => name !== 'pods'), 'pods']);
  return {
    cluster,
    name: pool.name,
    displayName: pool.displayName,
    pins: !isEmpty(pool.nodeSelector),
    maxNodes: pool.nodes?.max,
    workloads: workloads.sort(
      (a, b) => compareText(a.namespace ?? '', b.namespace ?? '') || compareText(a.name, b.name),
    ),
    totals: [...ordered].map((name) => totalOf(pool, name, atMin.get(name) ?? 0n, atMax.get(name) ?? 0n)),
  };
}

function totalOf(pool: NodePoolFacts, resource: string, atMin: bigint, atMax: bigint): PoolTotal {
  const requested = {
    resource,
    atMin: formatQuantity(resource, atMin),
    atMax: formatQuantity(resource, atMax),
  };
  const perNode = offeredBy(pool, resource);
  if (perNode === undefined || pool.nodes?.max === undefined) return requested;
  const capacity = perNode * BigInt(pool.nodes.max);
  const percent = (amount: bigint): number => Number((amount * 100n + capacity - 1n) / capacity);
  return {
    ...requested,
    capacity: formatQuantity(resource, capacity),
    ...(capacity > 0n && { percentAtMin: percent(atMin), percentAtMax: percent(atMax) }),
  };
}

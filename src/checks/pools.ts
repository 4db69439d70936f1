import type { ClusterBuild } from '../constructs/manifest-file';
import { below, type SourceLocation } from '../diagnostics/location';
import { tolerates } from '../kubernetes/tolerations';
import type { NodePool } from '../schemas/cluster';
import { own, type JsonObject } from '../values/json';
import { isKind } from '../values/object';
import { mapOf, mapsOf } from './fields';
import { needsOf, type Need } from './needs';
import { Packing, podsPerNode, type Demand, type Shortage } from './packing';
import { pinOf } from './pinning';
import type { Replicas, Workload } from './workloads';

export type Taint = NonNullable<NonNullable<NodePool['nodes']>['taints']>[number];

/** A workload on the pool that it is pinned to. */
export interface Tenant {
  readonly workload: Workload;
  readonly needs: readonly Need[];
  /** The pool's taints that keep its pods off. */
  readonly untolerated: readonly Taint[];
  /** The pods that it keeps running; none for a Job. */
  readonly pods: Replicas;
  /** The most pods that other pools could take. */
  readonly roomElsewhere: number;
}

/** A pool with facts about its nodes, and what is pinned to it. */
export interface LoadedPool {
  readonly pool: NodePool;
  readonly location: SourceLocation;
  /** Infinity if the pool has no `max`. */
  readonly nodes: number;
  readonly tenants: readonly Tenant[];
}

export function loadedPools({ cluster, location }: ClusterBuild, running: readonly Workload[]): LoadedPool[] {
  const pools = cluster.nodePools ?? [];
  const loaded = new Map<NodePool, LoadedPool & { tenants: Tenant[] }>();
  pools.forEach((pool, index) => {
    if (!pool.nodes) return;
    loaded.set(pool, {
      pool,
      location: below(location, 'nodePools', index),
      nodes: nodesOf(pool),
      tenants: [],
    });
  });
  if (loaded.size === 0) return [];

  for (const workload of running) {
    const pin = pinOf(workload, pools);
    if (!pin) continue;
    loaded.get(pin.pool)?.tenants.push({
      workload,
      needs: needsOf(workload, pin.pool),
      untolerated: untoleratedTaints(workload, pin.pool),
      pods: lastingPods(workload, pin.pool),
      roomElsewhere: pin.alternatives.reduce((room, other) => room + roomOn(other, workload), 0),
    });
  }
  return [...loaded.values()];
}

export function lastingPods({ replicas, object, podSpec }: Workload, pool: NodePool): Replicas {
  if (replicas) return replicas;
  const pods =
    isKind(object, 'apps', 'DaemonSet') && takesEveryNode(podSpec, pool) ? (pool.nodes?.max ?? 1) : 0;
  return { min: pods, max: pods };
}

/** A further label or a node affinity may hold for only some of a pool's nodes. Its nodes share one platform. */
function takesEveryNode({ nodeSelector, affinity }: JsonObject, pool: NodePool): boolean {
  return (
    mapOf(mapOf(affinity).nodeAffinity).requiredDuringSchedulingIgnoredDuringExecution == null &&
    Object.keys(mapOf(nodeSelector)).every(
      (key) => own(pool.nodeSelector, key) !== undefined || /^kubernetes\.io\/(os|arch)$/.test(key),
    )
  );
}

/** Whether one pod could run on an empty node of the pool. */
export function isAdmitted({ untolerated, needs }: Tenant): boolean {
  return untolerated.length === 0 && podsPerNode(needs) > 0;
}

/** Why so many of a tenant's pods have no room, even with every node that they may use to themselves. */
export function shortageAlone(tenant: Tenant, pods: number, nodes: number): Shortage | undefined {
  const podsHere = pods - tenant.roomElsewhere;
  if (nodes === 0) return podsHere > 0 ? { cause: 'no-nodes' } : undefined;
  const fitting = podsPerNode(tenant.needs);
  const need = tenant.needs.find((candidate) => podsPerNode([candidate]) === fitting);
  return need && podsHere > fitting * nodes
    ? { cause: 'count', need, pods: podsHere, podsPerNode: fitting }
    : undefined;
}

/** The tenants that compete for a pool's nodes, leaving out those that already have an error of their own. */
export function competitors({ tenants, nodes }: LoadedPool): Tenant[] {
  return tenants.filter(
    (tenant) =>
      tenant.roomElsewhere === 0 && isAdmitted(tenant) && !shortageAlone(tenant, tenant.pods.min, nodes),
  );
}

export function packingOf(
  tenants: readonly Tenant[],
  nodes: number,
  podsOf: (tenant: Tenant) => number,
): Packing {
  const demands = tenants.map((tenant): Demand => ({ needs: tenant.needs, pods: podsOf(tenant) }));
  return new Packing(
    demands.filter(({ needs, pods }) => needs.length > 0 && pods > 0),
    nodes,
  );
}

function nodesOf(pool: NodePool): number {
  return pool.nodes?.max ?? Infinity;
}

function roomOn(pool: NodePool, workload: Workload): number {
  const fitting = untoleratedTaints(workload, pool).length > 0 ? 0 : podsPerNode(needsOf(workload, pool));
  return fitting === 0 || nodesOf(pool) === 0 ? 0 : fitting * nodesOf(pool);
}

function untoleratedTaints({ podSpec, object }: Workload, pool: NodePool): Taint[] {
  const tolerations = mapsOf(podSpec.tolerations);
  return (pool.nodes?.taints ?? []).filter(
    (taint) =>
      taint.effect !== 'PreferNoSchedule' &&
      // Kubernetes adds tolerations of node conditions to a DaemonSet's pods.
      !(object.kind === 'DaemonSet' && taint.key.startsWith('node.kubernetes.io/')) &&
      !tolerations.some((toleration) => tolerates(toleration, taint)),
  );
}

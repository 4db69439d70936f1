import type { NodePoolFacts } from '../cluster/facts';
import type { ClusterModel } from '../cluster/model';
import { pinOf } from '../cluster/pinning';
import type { Replicas } from '../cluster/replicas';
import type { Workload } from '../cluster/workload';
import type { SourceLocation } from '../diagnostics/location';
import { tolerates, type Taint } from '../kubernetes/tolerations';
import { own, type JsonObject } from '../values/json';
import { mapOf, mapsOf } from '../values/loose';
import { oncePer } from '../values/once';
import { needsOf, type Need } from './needs';
import { Packing, podsPerNode, type Demand, type Shortage } from './packing';

/** A workload on the pool that it is pinned to. */
export interface PinnedWorkload {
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
  readonly pool: NodePoolFacts;
  readonly location: SourceLocation;
  /** Infinity if the pool has no `max`. */
  readonly nodes: number;
  readonly members: readonly PinnedWorkload[];
}

export const loadedPools = oncePer(({ facts, running }: ClusterModel): readonly LoadedPool[] => {
  const pools = facts.nodePools;
  const loaded = new Map<NodePoolFacts, LoadedPool & { members: PinnedWorkload[] }>();
  pools.forEach((pool, index) => {
    if (!pool.nodes) return;
    loaded.set(pool, {
      pool,
      location: facts.locate('nodePools', index),
      nodes: nodesOf(pool),
      members: [],
    });
  });
  if (loaded.size === 0) return [];

  for (const workload of running) {
    const pin = pinOf(workload, pools);
    if (!pin) continue;
    loaded.get(pin.pool)?.members.push({
      workload,
      needs: needsOf(workload, pin.pool),
      untolerated: untoleratedTaints(workload, pin.pool),
      pods: lastingPods(workload, pin.pool),
      roomElsewhere: pin.alternatives.reduce((room, other) => room + roomOn(other, workload), 0),
    });
  }
  return [...loaded.values()];
});

export function lastingPods({ replicas, kind, pod }: Workload, pool: NodePoolFacts): Replicas {
  if (replicas) return replicas;
  const pods = kind.pods === 'per-node' && takesEveryNode(pod.spec, pool) ? (pool.nodes?.max ?? 1) : 0;
  return { min: pods, max: pods };
}

/** A further label or a node affinity may hold for only some of a pool's nodes. Its nodes share one platform. */
function takesEveryNode({ nodeSelector, affinity }: JsonObject, pool: NodePoolFacts): boolean {
  return (
    mapOf(mapOf(affinity).nodeAffinity).requiredDuringSchedulingIgnoredDuringExecution == null &&
    Object.keys(mapOf(nodeSelector)).every(
      (key) => own(pool.nodeSelector, key) !== undefined || /^kubernetes\.io\/(os|arch)$/.test(key),
    )
  );
}

/** Whether one pod could run on an empty node of the pool. */
export function isAdmitted({ untolerated, needs }: PinnedWorkload): boolean {
  return untolerated.length === 0 && podsPerNode(needs) > 0;
}

/** Whether a pod is too large for its pool's nodes, and has no other pool to go to. */
export function exceedsNode({ needs, roomElsewhere }: PinnedWorkload): boolean {
  return roomElsewhere === 0 && needs.some((need) => need.amount > need.perNode);
}

/** Why so many of a workload's pods have no room, even with every node that they may use to themselves. */
export function shortageAlone(pinned: PinnedWorkload, pods: number, nodes: number): Shortage | undefined {
  const podsHere = pods - pinned.roomElsewhere;
  if (nodes === 0) return podsHere > 0 ? { cause: 'no-nodes' } : undefined;
  const fitting = podsPerNode(pinned.needs);
  const need = pinned.needs.find((candidate) => podsPerNode([candidate]) === fitting);
  return need && podsHere > fitting * nodes
    ? { cause: 'count', need, pods: podsHere, podsPerNode: fitting }
    : undefined;
}

/** The workloads that compete for a pool's nodes, leaving out those that already have an error of their own. */
export function competitors({ members, nodes }: LoadedPool): PinnedWorkload[] {
  return members.filter(
    (pinned) =>
      pinned.roomElsewhere === 0 && isAdmitted(pinned) && !shortageAlone(pinned, pinned.pods.min, nodes),
  );
}

export function packingOf(
  members: readonly PinnedWorkload[],
  nodes: number,
  podsOf: (pinned: PinnedWorkload) => number,
): Packing {
  const demands = members.map((pinned): Demand => ({ needs: pinned.needs, pods: podsOf(pinned) }));
  return new Packing(
    demands.filter(({ needs, pods }) => needs.length > 0 && pods > 0),
    nodes,
  );
}

function nodesOf(pool: NodePoolFacts): number {
  return pool.nodes?.max ?? Infinity;
}

function roomOn(pool: NodePoolFacts, workload: Workload): number {
  const fitting = untoleratedTaints(workload, pool).length > 0 ? 0 : podsPerNode(needsOf(workload, pool));
  return fitting === 0 || nodesOf(pool) === 0 ? 0 : fitting * nodesOf(pool);
}

function untoleratedTaints({ pod, kind }: Workload, pool: NodePoolFacts): Taint[] {
  const tolerations = mapsOf(pod.spec.tolerations);
  return (pool.nodes?.taints ?? []).filter(
    (taint) =>
      taint.effect !== 'PreferNoSchedule' &&
      // Kubernetes adds tolerations of node conditions to a DaemonSet's pods.
      !(kind.pods === 'per-node' && taint.key.startsWith('node.kubernetes.io/')) &&
      !tolerations.some((toleration) => tolerates(toleration, taint)),
  );
}

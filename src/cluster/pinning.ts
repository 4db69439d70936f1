import type { NodePoolFacts } from './facts';
import { isEmpty, own, type JsonObject } from '../values/json';
import { mapOf } from '../values/loose';
import type { Workload } from './workload';

export interface Pin {
  readonly pool: NodePoolFacts;
  /** Other pools whose nodes carry the labels that the pod asks for, so that it may run there instead. */
  readonly alternatives: readonly NodePoolFacts[];
}

/** The pool that a workload's final `nodeSelector` holds it to. */
export function pinOf({ pod, resource }: Workload, pools: readonly NodePoolFacts[]): Pin | undefined {
  // A pod with a nodeName never meets the scheduler.
  if (pod.spec.nodeName) return undefined;
  const asked = mapOf(pod.spec.nodeSelector);
  const matching = pools.filter((pool) => !isEmpty(pool.nodeSelector) && includes(asked, labelsOf(pool)));
  const closest = matching.filter((pool) => !matching.some((other) => isNarrower(other, pool)));
  const pool = closest.find(({ name }) => name === resource?.nodePool) ?? closest[0];
  if (!pool) return undefined;
  const alternatives = pools.filter(
    (other) =>
      other !== pool &&
      closest.some((near) => includes(labelsOf(other), labelsOf(near))) &&
      Object.entries(labelsOf(other)).every(([key, value]) => (own(asked, key) ?? value) === value),
  );
  return { pool, alternatives };
}

/** The pool that a workload is pinned to, or else the one without a selector that its Resource names. */
export function poolOf(workload: Workload, pools: readonly NodePoolFacts[]): NodePoolFacts | undefined {
  return (
    pinOf(workload, pools)?.pool ??
    pools.find(({ name, nodeSelector }) => name === workload.resource?.nodePool && isEmpty(nodeSelector))
  );
}

function labelsOf(pool: NodePoolFacts): JsonObject {
  return mapOf(pool.nodeSelector);
}

function includes(labels: JsonObject, subset: JsonObject): boolean {
  for (const key in subset) if (own(labels, key) !== subset[key]) return false;
  return true;
}

function isNarrower(a: NodePoolFacts, b: NodePoolFacts): boolean {
  return a !== b && includes(labelsOf(a), labelsOf(b)) && !includes(labelsOf(b), labelsOf(a));
}

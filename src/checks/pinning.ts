import type { NodePool } from '../schemas/cluster';
import { isEmpty, own, type JsonObject } from '../values/json';
import { mapOf } from './fields';
import type { Workload } from './workloads';

export interface Pin {
  readonly pool: NodePool;
  /** Other pools whose nodes carry the labels that the pod asks for, so that it may run there instead. */
  readonly alternatives: readonly NodePool[];
}

/** The pool that a workload's final `nodeSelector` holds it to. */
export function pinOf({ podSpec, resource }: Workload, pools: readonly NodePool[]): Pin | undefined {
  // A pod with a nodeName never meets the scheduler.
  if (podSpec.nodeName) return undefined;
  const asked = mapOf(podSpec.nodeSelector);
  const matching = pools.filter((pool) => !isEmpty(pool.nodeSelector) && includes(asked, labelsOf(pool)));
  const closest = matching.filter((pool) => !matching.some((other) => isNarrower(other, pool)));
  const pool = closest.find(({ name }) => name === resource?.pool?.name) ?? closest[0];
  if (!pool) return undefined;
  const alternatives = pools.filter(
    (other) =>
      other !== pool &&
      closest.some((near) => includes(labelsOf(other), labelsOf(near))) &&
      Object.entries(labelsOf(other)).every(([key, value]) => (own(asked, key) ?? value) === value),
  );
  return { pool, alternatives };
}

function labelsOf(pool: NodePool): JsonObject {
  return mapOf(pool.nodeSelector);
}

function includes(labels: JsonObject, subset: JsonObject): boolean {
  for (const key in subset) if (own(labels, key) !== subset[key]) return false;
  return true;
}

function isNarrower(a: NodePool, b: NodePool): boolean {
  return a !== b && includes(labelsOf(a), labelsOf(b)) && !includes(labelsOf(b), labelsOf(a));
}

import { mapOf, scaled } from '../values/loose';
import type { Workload } from './workload';

export interface Rollout {
  readonly replicas: number;
  readonly surge: number;
  readonly unavailable: number;
}

/** How a Deployment's rolling update goes at its fewest replicas, in pods. Undefined for any other workload. */
export function rolloutOf({ object, kind, replicas: range }: Workload): Rollout | undefined {
  const strategy = mapOf(mapOf(object.spec).strategy);
  if (kind.strategyField !== 'strategy' || strategy.type === 'Recreate') return undefined;
  const { maxSurge, maxUnavailable } = mapOf(strategy.rollingUpdate);
  const replicas = Math.max(1, range?.min ?? 1);
  const surge = scaled(maxSurge ?? '25%', replicas, Math.ceil);
  const unavailable = scaled(maxUnavailable ?? '25%', replicas, Math.floor);
  if (surge === undefined || unavailable === undefined) return undefined;
  // When both round to 0, the controller takes one pod down so as not to stall.
  return { replicas, surge, unavailable: surge === 0 ? Math.max(1, unavailable) : unavailable };
}

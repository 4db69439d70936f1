import { getIn } from '../../base/values/json';
import { mapOf, scaled } from '../../base/values/loose';
import type { SourcedObject } from './objects';
import type { Snapshot } from './snapshot';
import type { Workload } from './workload';

export interface Rollout {
  readonly replicas: number;
  readonly surge: number;
  readonly unavailable: number;
  /** It stops no pod until all the new ones are ready. */
  readonly startsAllAtOnce?: boolean;
}

/** How the update of a Deployment, or of a workload like it, goes at its fewest replicas, in pods. Undefined for the rest. */
export function rolloutOf({ object, root, kind, replicas: range }: Workload): Rollout | undefined {
  const strategy = mapOf(mapOf(object.spec).strategy);
  if (kind.strategyField !== 'strategy' || strategy.type === 'Recreate') return undefined;
  const replicas = Math.max(1, range?.min ?? 1);
  const pace = kind.pace?.(root) ?? mapOf(strategy.rollingUpdate);
  if (pace === 'all-at-once') return { replicas, surge: replicas, unavailable: 0, startsAllAtOnce: true };
  const { maxSurge, maxUnavailable } = pace;
  const surge = scaled(maxSurge ?? '25%', replicas, Math.ceil);
  const unavailable = scaled(maxUnavailable ?? '25%', replicas, Math.floor);
  if (surge === undefined || unavailable === undefined) return undefined;
  // When both round to 0, the controller takes one pod down so as not to stall.
  return { replicas, surge, unavailable: surge === 0 ? Math.max(1, unavailable) : unavailable };
}

export function isRecreate({ object, kind }: Workload): boolean {
  return (
    kind.strategyField !== undefined && getIn(object, ['spec', kind.strategyField, 'type']) === 'Recreate'
  );
}

/** The workload whose rollouts an object takes over, as a canary does. */
export function releasedBy(model: Snapshot, { traits, root }: SourcedObject): Workload | undefined {
  return traits.releases && model.findWorkload(traits.releases(root));
}

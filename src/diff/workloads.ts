import { countOf } from '../values/loose';
import { placementOf, type NamedPlacement, type Placement } from '../output/cluster-readme';
import { deepEqual, getIn, type Json } from '../values/json';
import { isKind, type KubeObject } from '../values/object';
import type { ObjectDiff } from './objects';

export type Side = 'before' | 'after';

/** How one version of a Deployment or StatefulSet is hosted, in the config's terms. */
export interface Hosted {
  readonly pool: string | null;
  /** Undefined if the count is left to an autoscaler that is not in the output. */
  readonly minReplicas?: number;
  readonly maxReplicas?: number;
}

export type HostingDiff = Readonly<Partial<Record<Side, Hosted>>>;

/** Reads each workload's pool and replica counts back from one cluster's objects. */
export function hostingDiffs(
  diffs: readonly ObjectDiff[],
  pools: Readonly<Record<Side, readonly NamedPlacement[]>>,
): Map<ObjectDiff, HostingDiff> {
  const autoscalers = {
    before: autoscalersByTarget(diffs, 'before'),
    after: autoscalersByTarget(diffs, 'after'),
  };
  const hostings = new Map<ObjectDiff, HostingDiff>();
  for (const diff of diffs) {
    if (!isKind(diff.object, 'apps', 'Deployment') && !isKind(diff.object, 'apps', 'StatefulSet')) continue;
    const placement = (side: Side): Placement => placementOf(podSpecOf(diff[side]));
    // Pods that stay where they are have not moved, even if their pool was renamed.
    const stays = deepEqual(placement('before'), placement('after'));
    const hosted = (side: Side): Hosted | undefined => {
      const workload = diff[side];
      if (!workload) return undefined;
      const autoscaler = autoscalers[side].get(targetKey(workload, workload.kind, workload.metadata.name));
      return {
        pool: poolOf(placement(side), pools[stays ? 'after' : side]),
        minReplicas: autoscaler ? (countIn(autoscaler, 'minReplicas') ?? 1) : countIn(workload, 'replicas'),
        maxReplicas: countIn(autoscaler, 'maxReplicas'),
      };
    };
    hostings.set(diff, { before: hosted('before'), after: hosted('after') });
  }
  return hostings;
}

export function podSpecOf(workload: KubeObject | undefined): Json | undefined {
  return getIn(workload, ['spec', 'template', 'spec']);
}

export function countIn(object: KubeObject | undefined, field: string): number | undefined {
  return countOf(getIn(object, ['spec', field]));
}

function autoscalersByTarget(diffs: readonly ObjectDiff[], side: Side): Map<string, KubeObject> {
  const autoscalers = new Map<string, KubeObject>();
  for (const { [side]: object } of diffs) {
    if (!object || !isKind(object, 'autoscaling', 'HorizontalPodAutoscaler')) continue;
    const target = (field: string): unknown => getIn(object, ['spec', 'scaleTargetRef', field]);
    autoscalers.set(targetKey(object, target('kind'), target('name')), object);
  }
  return autoscalers;
}

function targetKey(neighbour: KubeObject, kind: unknown, name: unknown): string {
  return `${neighbour.metadata.namespace}/${kind}/${name}`;
}

/** Of the pools whose whole stamp is on the pod, the one that explains most of it. */
function poolOf(pod: Placement, pools: readonly NamedPlacement[]): string | null {
  let best: string | null = null;
  let longestStamp = 0;
  for (const { name, selects, tolerates } of pools) {
    const isStamped =
      selects.every((label) => pod.selects.includes(label)) &&
      tolerates.every((taint) => pod.tolerates.includes(taint));
    const stamp = selects.length + tolerates.length;
    if (isStamped && stamp > longestStamp) [best, longestStamp] = [name, stamp];
  }
  return best;
}

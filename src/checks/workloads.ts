import type { Path } from '../diagnostics/location';
import type { ResolvedResource } from '../config/resolve/resolve';
import { podTemplatePath } from '../kubernetes/kinds';
import { replicaRange } from '../schemas/hosting';
import { getIn, type JsonObject, type StringMap } from '../values/json';
import { groupOf } from '../values/object';
import { countOf, mapOf, mapsOf, textOf } from './fields';
import type { Inventory, Item } from './inventory';

export interface Replicas {
  readonly min: number;
  readonly max: number;
  /** Something that Berth cannot see may run more than `max`. */
  readonly unbounded?: boolean;
}

/** An object that makes pods. */
export interface Workload extends Item {
  /** Set for a resource's own Deployment, and not for its other `objects`. */
  readonly resource?: ResolvedResource;
  readonly templatePath: Path;
  readonly podLabels: StringMap;
  readonly podSpec: JsonObject;
  /** Absent where pods come and go, or follow the nodes: a Job, a bare Pod, a DaemonSet. */
  readonly replicas?: Replicas;
  /** The HorizontalPodAutoscaler or KEDA ScaledObject that aims at it. */
  readonly autoscaler?: Item;
}

const KINDS = [
  { group: 'apps', kind: 'Deployment', replicated: true },
  { group: 'apps', kind: 'StatefulSet', replicated: true },
  { group: 'apps', kind: 'ReplicaSet', replicated: true },
  { group: '', kind: 'ReplicationController', replicated: true },
  { group: 'apps', kind: 'DaemonSet', replicated: false },
  { group: 'batch', kind: 'Job', replicated: false },
  { group: 'batch', kind: 'CronJob', replicated: false },
  { group: '', kind: 'Pod', replicated: false },
];

const KEDA_DEFAULT_MAX = 100;

export function workloadsOf(inventory: Inventory): Workload[] {
  const autoscalers = autoscalersByTarget(inventory);
  const workloads: Workload[] = [];
  for (const { group, kind, replicated } of KINDS) {
    for (const item of inventory.ofKind(group, kind)) {
      const templatePath = podTemplatePath(item.object);
      if (!templatePath) continue;
      const template = mapOf(getIn(item.object, templatePath));
      const autoscaler = autoscalers.get(item);
      const resource = resourceBehind(item);
      workloads.push({
        manifestFile: item.manifestFile,
        object: item.object,
        resource,
        templatePath,
        podLabels: mapOf(mapOf(template.metadata).labels) as StringMap,
        podSpec: mapOf(template.spec),
        replicas: replicated ? replicasOf(item, autoscaler, resource) : undefined,
        autoscaler,
      });
    }
  }
  return workloads;
}

/** Every container and init container, with its path in the object. */
export function containersOf({
  podSpec,
  templatePath,
}: Pick<Workload, 'podSpec' | 'templatePath'>): { container: JsonObject; path: Path }[] {
  const listed = (list: string): { container: JsonObject; path: Path }[] =>
    mapsOf(podSpec[list]).map((container, index) => ({
      container,
      path: [...templatePath, 'spec', list, index],
    }));
  return listed('containers').concat(listed('initContainers'));
}

export function isStopped({ replicas, object }: Workload): boolean {
  return replicas ? replicas.max === 0 : mapOf(object.spec).suspend === true;
}

/** The resource that Berth made an object for. Those come first in a unit, before the resource's `objects`. */
export function resourceBehind({
  manifestFile: { resource, objects },
  object,
}: Item): ResolvedResource | undefined {
  const made = objects.length - (resource?.spec.objects?.length ?? 0);
  return resource && made > 0 && objects.lastIndexOf(object, made - 1) >= 0 ? resource : undefined;
}

function autoscalersByTarget(inventory: Inventory): Map<Item, Item> {
  const byTarget = new Map<Item, Item>();
  for (const autoscaler of [
    ...inventory.ofKind('keda.sh', 'ScaledObject'),
    ...inventory.ofKind('autoscaling', 'HorizontalPodAutoscaler'),
  ]) {
    const { apiVersion, kind, name } = mapOf(mapOf(autoscaler.object.spec).scaleTargetRef);
    const target = inventory.find(
      textOf(apiVersion) ?? 'apps/v1',
      textOf(kind) ?? 'Deployment',
      autoscaler.object.metadata.namespace,
      textOf(name) ?? '',
    );
    if (target) byTarget.set(target, autoscaler);
  }
  return byTarget;
}

function replicasOf(item: Item, autoscaler?: Item, resource?: ResolvedResource): Replicas {
  const written = countOf(mapOf(item.object.spec).replicas);
  const scaling = mapOf(autoscaler?.object.spec);
  // An HPA leaves a workload at 0 alone.
  if (autoscaler && groupOf(autoscaler.object.apiVersion) === 'autoscaling' && written !== 0) {
    return between(countOf(scaling.minReplicas) ?? 1, countOf(scaling.maxReplicas) ?? 1);
  }
  if (autoscaler?.object.kind === 'ScaledObject') {
    return between(
      countOf(scaling.minReplicaCount) ?? 0,
      countOf(scaling.maxReplicaCount) ?? KEDA_DEFAULT_MAX,
    );
  }
  if (written !== undefined) return { min: written, max: written };

  const hosting = resource?.spec.hosting;
  const range = hosting && replicaRange(hosting);
  if (!range?.external) return { min: 1, max: 1, unbounded: true };
  return { ...between(range.min, Math.max(range.max, 1)), unbounded: hosting?.maxReplicas == null };
}

function between(min: number, max: number): Replicas {
  return { min, max: Math.max(min, max) };
}

import type { Path } from '../diagnostics/location';
import { getIn, type JsonObject, type StringMap } from '../values/json';
import { mapOf, mapsOf } from '../values/loose';
import type { KubeObject } from '../values/object';
import { workloadKindOf, type WorkloadKind } from './workload-kinds';

/** The pods that a workload makes. */
export interface PodTemplate {
  /** Where the template is in its object. */
  readonly path: Path;
  readonly labels: StringMap;
  readonly spec: JsonObject;
}

export interface ContainerInPod {
  readonly container: JsonObject;
  /** From the root of the workload's object. */
  readonly path: Path;
}

export function podTemplateOf(object: KubeObject, { templatePath }: WorkloadKind): PodTemplate {
  const { metadata, spec } = mapOf(getIn(object, templatePath));
  return { path: templatePath, labels: mapOf(mapOf(metadata).labels) as StringMap, spec: mapOf(spec) };
}

/** Undefined for an object that is no workload. */
export function podTemplateIn(object: KubeObject): PodTemplate | undefined {
  const kind = workloadKindOf(object);
  return kind && podTemplateOf(object, kind);
}

/** Every container, then every init container. */
export function containersOf(pod: PodTemplate): ContainerInPod[] {
  const listed = (list: string): ContainerInPod[] =>
    mapsOf(pod.spec[list]).map((container, index) => ({
      container,
      path: [...pod.path, 'spec', list, index],
    }));
  return listed('containers').concat(listed('initContainers'));
}

/** Whether an init container keeps running beside the others. */
export function isSidecar(initContainer: JsonObject): boolean {
  return initContainer.restartPolicy === 'Always';
}

/** The containers that run for as long as the pod does. */
export function lastingContainers(podSpec: JsonObject): JsonObject[] {
  return [...mapsOf(podSpec.containers), ...mapsOf(podSpec.initContainers).filter(isSidecar)];
}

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
  const containers: ContainerInPod[] = [];
  addContainers(containers, pod, 'containers');
  addContainers(containers, pod, 'initContainers');
  return containers;
}

function addContainers(containers: ContainerInPod[], { path, spec }: PodTemplate, list: string): void {
  const listed = mapsOf(spec[list]);
  for (let index = 0; index < listed.length; index++)
    containers.push({ container: listed[index] as JsonObject, path: [...path, 'spec', list, index] });
}

/** Whether an init container keeps running beside the others. */
export function isSidecar(initContainer: JsonObject): boolean {
  return initContainer.restartPolicy === 'Always';
}

/** The containers that run for as long as the pod does. */
export function lastingContainers({ containers, initContainers }: JsonObject): readonly JsonObject[] {
  const main = mapsOf(containers);
  return initContainers ? main.concat(mapsOf(initContainers).filter(isSidecar)) : main;
}

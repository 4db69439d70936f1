import type { Path } from '../../diagnostics/location';
import { getIn, type Json, type JsonObject } from '../../values/json';
import { mapsOf } from '../../values/loose';

/** A pod as Pod Security sees it. */
export interface JudgedPod {
  readonly spec: JsonObject;
  readonly annotations: JsonObject;
  /** The minor version of the standard that is enforced. */
  readonly minor: number;
}

/** One requirement of a Pod Security standard. */
export interface Control {
  /** Completes "The standard ...". */
  readonly demand: string;
  /** The minor version of the standard that added it. */
  readonly since?: number;
  /** The fields that break it, from the root of the pod. */
  violations(pod: JudgedPod): Path[];
}

/** A value in a pod, and where it is or would be. */
export interface PodField {
  readonly path: Path;
  readonly value: Json | undefined;
}

export function inPod({ spec }: JudgedPod, ...path: Path): PodField[] {
  return [{ path: ['spec', ...path], value: getIn(spec, path) ?? undefined }];
}

export function inContainers(pod: JudgedPod, ...path: Path): PodField[] {
  const fields: PodField[] = [];
  for (const list of ['containers', 'initContainers']) {
    mapsOf(pod.spec[list]).forEach((container, index) => {
      fields.push({ path: ['spec', list, index, ...path], value: getIn(container, path) ?? undefined });
    });
  }
  return fields;
}

/** A setting in the `securityContext` of the pod and of each container. */
export function inContexts(pod: JudgedPod, ...path: Path): PodField[] {
  return [...inPod(pod, 'securityContext', ...path), ...inContainers(pod, 'securityContext', ...path)];
}

/** The items of lists, or a field of each. */
export function inItems(lists: readonly PodField[], ...below: Path): PodField[] {
  return lists.flatMap(({ path, value }) =>
    (Array.isArray(value) ? value : []).map((item, index) => ({
      path: [...path, index, ...below],
      value: getIn(item, below) ?? undefined,
    })),
  );
}

export function where(fields: readonly PodField[], isWrong: (value: Json | undefined) => unknown): Path[] {
  return fields.filter(({ value }) => isWrong(value)).map(({ path }) => path);
}

/** The fields that are set, and to none of `allowed`. */
export function outside(fields: readonly PodField[], allowed: readonly Json[]): Path[] {
  return where(fields, (value) => value !== undefined && !allowed.includes(value));
}

/** Lets rules read objects of built-in kinds through the generated types, although an object may be malformed. */
import type { Path } from '../../base/diagnostics/location';
import { isObject, type Json, type JsonObject, compact } from '../../base/values/json';
import * as template from '../../kubernetes/pod-template';
import { structOf, type Shape, TEXT } from '../../kubernetes/schema';
import type * as k8s from '../../kubernetes/types.generated';

/** A Kubernetes type in which nothing is null. Any field may be absent, since an external object lists only a few. */
export type Typed<T> = unknown extends T
  ? Json
  : T extends readonly (infer Item)[]
    ? Typed<Item>[]
    : T extends object
      ? { readonly [Key in keyof T]?: Typed<NonNullable<T[Key]>> }
      : T;

export type PodSpec = Typed<k8s.PodSpec>;
export type Container = Typed<k8s.Container>;
export type Claim = Typed<k8s.PersistentVolumeClaim>;
export type ServicePort = Typed<k8s.ServicePort>;
export type Quantities = Typed<Record<string, string | number>>;

interface Types {
  AutoscalingV2HorizontalPodAutoscalerSpec: k8s.AutoscalingV2HorizontalPodAutoscalerSpec;
  LimitRangeSpec: k8s.LimitRangeSpec;
  NodeSelector: k8s.NodeSelector;
  PersistentVolumeClaim: k8s.PersistentVolumeClaim;
  PodSpec: k8s.PodSpec;
  PriorityClass: k8s.PriorityClass;
  ResourceQuotaSpec: k8s.ResourceQuotaSpec;
  RuntimeClass: k8s.RuntimeClass;
  ServiceSpec: k8s.ServiceSpec;
  ValidatingAdmissionPolicyBindingSpec: k8s.ValidatingAdmissionPolicyBindingSpec;
  ValidatingAdmissionPolicySpec: k8s.ValidatingAdmissionPolicySpec;
}

/**
 * The value without its nulls and its fields of the wrong type, which validation reports. Only the maps and lists
 * around such a field are copied, so a valid value is returned as it is. Items keep their index, so paths stay true.
 */
export function typed<Name extends keyof Types>(name: Name, value: unknown): Typed<Types[Name]> {
  return (isObject(value) ? fittedFields({ form: 'struct', name }, value) : {}) as Typed<Types[Name]>;
}

function fitted(shape: Shape, value: unknown): unknown {
  switch (shape.form) {
    case 'struct':
    case 'map':
      return isObject(value) ? fittedFields(shape, value) : undefined;
    case 'list':
      return Array.isArray(value) ? fittedItems(shape.of, value) : undefined;
    case 'any':
    case 'jsonSchema':
      return value ?? undefined;
    case 'boolean':
      return typeof value === 'boolean' ? value : undefined;
    case 'int32':
    case 'int64':
      return typeof value === 'number' ? value : undefined;
    case 'intOrString':
    case 'quantity':
    case 'ratio':
      return typeof value === 'number' || typeof value === 'string' ? value : undefined;
    default:
      // Text that only lacks its quotes still says what was meant.
      return value === undefined || typeof value === 'object' ? undefined : String(value);
  }
}

function fittedFields(shape: Shape, map: JsonObject): JsonObject {
  const fields = shape.form === 'struct' ? structOf(shape).fields : undefined;
  let result = map;
  for (const key in map) {
    const inner = shape.form === 'map' ? shape.of : fields?.get(key);
    const written = map[key];
    // Most values are valid text, and need no further look.
    if (!inner || (inner === TEXT && typeof written === 'string')) continue;
    const value = fitted(inner, written);
    if (value === written) continue;
    if (result === map) result = { ...map };
    result[key] = value as Json | undefined;
  }
  return result === map ? map : compact(result);
}

function fittedItems(shape: Shape, list: unknown[]): unknown[] {
  let result = list;
  for (let index = 0; index < list.length; index++) {
    const item = fitted(shape, list[index]) ?? (shape.form === 'struct' ? {} : (fitted(shape, '') ?? 0));
    if (item === list[index]) continue;
    if (result === list) result = [...list];
    result[index] = item;
  }
  return result;
}

/** The containers of a typed pod are typed too. */
export const { containersOf, containersInSpec, lastingContainers } = template as {
  containersOf(pod: { path: Path; spec: PodSpec }): { container: Container; path: Path }[];
  containersInSpec(spec: PodSpec): { container: Container; path: Path }[];
  lastingContainers(spec: PodSpec): readonly Container[];
};

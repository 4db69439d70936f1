import { layerOf, placeOfField } from '../config/origin';
import type { Path, Place } from '../diagnostics/place';
import { getIn } from '../values/json';
import type { Item } from './inventory';
import { resourceBehind, type Workload } from './workloads';

/**
 * The line to edit to change `path` in an object. For an object made from a resource that is the first of
 * `fields` that some layer sets, or else where the last would go, unless a patch has the last word.
 */
export function placeToEdit(item: Item, path: Path, ...fields: readonly [Path, ...Path[]]): Place {
  const resource = resourceBehind(item);
  const patchPath = ['patches', item.object.kind, ...path];
  if (!resource || resource.layers.some((layer) => getIn(layer.fields, patchPath) !== undefined)) {
    return item.unit.placeOf(item.object, path);
  }
  return placeOfField(resource, fields.find((field) => layerOf(resource, field)) ?? fields.at(-1) ?? []);
}

export function placeOfPool(workload: Workload): Place {
  const path = [...workload.templatePath, 'spec', 'nodeSelector'];
  return placeToEdit(workload, path, ['hosting', 'nodePool'], ['pod', 'nodeSelector']);
}

export function placeOfReplicas(workload: Workload, bound: 'minReplicas' | 'maxReplicas'): Place {
  const { autoscaler } = workload;
  return autoscaler
    ? placeToEdit(autoscaler, ['spec', bound], ['hosting', bound])
    : placeToEdit(workload, ['spec', 'replicas'], ['hosting', bound], ['hosting', 'nodePool']);
}

export function placeOfStrategy(workload: Workload): Place {
  const fields = [
    ['hosting', 'maxUnavailable'],
    ['hosting', 'maxSurge'],
    ['hosting', 'deployStrategy'],
  ] as const;
  return placeToEdit(workload, ['spec', 'strategy'], ...fields);
}

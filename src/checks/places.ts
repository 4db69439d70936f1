import { layerOf, placeOfField } from '../config/origin';
import { below, type Path, type Place } from '../diagnostics/place';
import { getIn } from '../values/json';
import type { Item } from './inventory';
import { resourceBehind, type Workload } from './workloads';

/**
 * The line to edit to change `path` in an object. For an object made from a resource, that is the first of
 * `fields` that some layer sets, or else the resource's name, unless a patch or extend.js has the last word.
 */
export function placeToEdit(item: Item, path: Path, ...fields: readonly Path[]): Place {
  const traced = item.unit.placeOf(item.object, path);
  const resource = resourceBehind(item);
  if (!resource?.layers.some(({ place }) => place.origin === traced.origin)) return traced;
  const patchPath = ['patches', item.object.kind, ...path];
  const patching = resource.layers.findLast((layer) => getIn(layer.fields, patchPath) !== undefined);
  if (patching) return below(patching.place, ...patchPath);
  return placeOfField(resource, fields.find((field) => layerOf(resource, field)) ?? []);
}

export function placeOfPool(workload: Workload): Place {
  const path = [...workload.templatePath, 'spec', 'nodeSelector'];
  return placeToEdit(workload, path, ['hosting', 'nodePool'], ['pod', 'nodeSelector']);
}

export function placeOfReplicas(workload: Workload, bound: 'minReplicas' | 'maxReplicas'): Place {
  const { autoscaler } = workload;
  return autoscaler
    ? placeToEdit(autoscaler, ['spec', bound], ['hosting', bound])
    : placeToEdit(workload, ['spec', 'replicas'], ['hosting', bound]);
}

export function placeOfStrategy(workload: Workload): Place {
  const fields = [
    ['hosting', 'maxUnavailable'],
    ['hosting', 'maxSurge'],
    ['hosting', 'deployStrategy'],
  ];
  return placeToEdit(workload, ['spec', 'strategy'], ...fields);
}

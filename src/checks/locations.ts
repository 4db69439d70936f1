import { layerOf, locationOfField } from '../config/layers/origin';
import { below, type Path, type SourceLocation } from '../diagnostics/location';
import { getIn } from '../values/json';
import type { Item } from './inventory';
import { resourceBehind, type Workload } from './workloads';

/**
 * The line to edit to change `path` in an object. For an object made from a resource, that is the first of
 * `fields` that some layer sets, or else the resource's name, unless a patch or extend.js has the last word.
 */
export function locationToEdit(item: Item, path: Path, ...fields: readonly Path[]): SourceLocation {
  const traced = item.manifestFile.locationOf(item.object, path);
  const resource = resourceBehind(item);
  if (!resource?.layers.some(({ location }) => location.origin === traced.origin)) return traced;
  const patchPath = ['patches', item.object.kind, ...path];
  const patching = resource.layers.findLast((layer) => getIn(layer.fields, patchPath) !== undefined);
  if (patching) return below(patching.location, ...patchPath);
  return locationOfField(resource, fields.find((field) => layerOf(resource, field)) ?? []);
}

export function locationOfPool(workload: Workload): SourceLocation {
  const path = [...workload.templatePath, 'spec', 'nodeSelector'];
  return locationToEdit(workload, path, ['hosting', 'nodePool'], ['pod', 'nodeSelector']);
}

export function locationOfReplicas(workload: Workload, bound: 'minReplicas' | 'maxReplicas'): SourceLocation {
  const { autoscaler } = workload;
  return autoscaler
    ? locationToEdit(autoscaler, ['spec', bound], ['hosting', bound])
    : locationToEdit(workload, ['spec', 'replicas'], ['hosting', bound]);
}

export function locationOfStrategy(workload: Workload): SourceLocation {
  const fields = [
    ['hosting', 'maxUnavailable'],
    ['hosting', 'maxSurge'],
    ['hosting', 'deployStrategy'],
  ];
  return locationToEdit(workload, ['spec', 'strategy'], ...fields);
}

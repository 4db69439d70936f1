import type { Placed } from '../config/documents';
import { below, type Place } from '../diagnostics/place';
import type { BundleConfig } from '../model/bundle';
import { DEFAULT_NAMESPACE } from '../model/common';
import type { RoutingTableConfig } from '../model/routing-table';
import type { ResolvedTable } from '../routing/table';
import { routingConfigMap } from './objects/routing';
import { withSyncOptions } from './sync-options';
import type { Unit } from './unit';
import { writtenObjects } from './written-objects';

export function routingUnit({ value, place }: Placed<RoutingTableConfig>, table: ResolvedTable): Unit {
  return {
    kind: 'routing',
    file: `${table.namespace}/${table.name}.routing.k8s.yaml`,
    objects: [withSyncOptions(routingConfigMap(table))],
    allow: value.allow ?? [],
    placeOf: (): Place => below(place, 'name'),
  };
}

export function bundleUnit({ value, place }: Placed<BundleConfig>): Unit {
  const objects = writtenObjects(value.objects, value.namespace ?? DEFAULT_NAMESPACE);
  return {
    kind: 'bundle',
    file: bundleFile(value),
    objects,
    allow: value.allow ?? [],
    placeOf: (object, path) => below(place, 'objects', objects.indexOf(object), ...path),
  };
}

export function bundleFile({ namespace = DEFAULT_NAMESPACE, name }: BundleConfig): string {
  return `${namespace}/${name}.bundle.k8s.yaml`;
}

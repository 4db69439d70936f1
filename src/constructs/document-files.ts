import type { Located } from '../config/documents/documents';
import { below, type SourceLocation } from '../diagnostics/location';
import type { BundleConfig } from '../schemas/bundle';
import { DEFAULT_NAMESPACE } from '../schemas/common';
import type { RoutingTableConfig } from '../schemas/routing-table';
import type { ResolvedTable } from '../routing/table';
import { objectOf } from './chart';
import { RoutingConfigMap } from './objects/routing';
import type { ManifestFile } from './manifest-file';
import { writtenObjects } from './written-objects';

export function routingFile(
  { value, location }: Located<RoutingTableConfig>,
  table: ResolvedTable,
): ManifestFile {
  return {
    kind: 'routing',
    file: `${table.namespace}/${table.name}.routing.k8s.yaml`,
    objects: [objectOf(RoutingConfigMap, { table })],
    allow: value.allow ?? [],
    locationOf: (): SourceLocation => below(location, 'name'),
  };
}

export function bundleFile({ value, location }: Located<BundleConfig>): ManifestFile {
  const objects = writtenObjects(value.objects, value.namespace ?? DEFAULT_NAMESPACE);
  return {
    kind: 'bundle',
    file: bundlePath(value),
    objects,
    allow: value.allow ?? [],
    locationOf: (object, path) => below(location, 'objects', objects.indexOf(object), ...path),
  };
}

export function bundlePath({ namespace = DEFAULT_NAMESPACE, name }: BundleConfig): string {
  return `${namespace}/${name}.bundle.k8s.yaml`;
}

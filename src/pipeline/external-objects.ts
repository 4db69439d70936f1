import type { ObjectSource } from '../cluster/objects';
import type { Located } from '../config/documents/documents';
import type { ManifestFile } from '../constructs/manifest-file';
import { below } from '../diagnostics/location';
import { isNamespaced, preferredApiVersionOf } from '../kubernetes/kinds';
import type { BundleConfig } from '../schemas/bundle';
import { DEFAULT_NAMESPACE } from '../schemas/common';
import { isKind, type KubeObject } from '../values/object';
import { oncePer } from '../values/once';

/** The objects of an external Bundle. They reach the model, and never the output. */
export const externalSource = oncePer(({ value, location }: Located<BundleConfig>): ObjectSource => {
  const { name, namespace = DEFAULT_NAMESPACE, allow = [] } = value;
  const objects = (value.objects as KubeObject[]).map((object): KubeObject => {
    const apiVersion = object.apiVersion || (preferredApiVersionOf(object.kind) ?? '');
    const home =
      isNamespaced(apiVersion, object.kind) === false ? undefined : object.metadata.namespace || namespace;
    return { ...object, apiVersion, metadata: { ...object.metadata, namespace: home } };
  });
  return {
    kind: 'bundle',
    namespace,
    name,
    objects,
    generated: 0,
    allow,
    isExternal: true,
    locate: (object, path) => below(location, 'objects', objects.indexOf(object), ...path),
  };
});

/** A Namespace that is listed as external is not generated. */
export function withoutExternalNamespaces(
  files: ManifestFile[],
  external: readonly ObjectSource[],
): ManifestFile[] {
  const namespaces = external.flatMap(({ objects }) =>
    objects.filter((object) => isKind(object, '', 'Namespace')),
  );
  if (namespaces.length === 0) return files;
  const names = new Set(namespaces.map(({ metadata }) => metadata.name));
  return files.filter(
    ({ kind, objects }) => kind !== 'namespace' || !names.has(objects[0]?.metadata.name ?? ''),
  );
}

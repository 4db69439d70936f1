import type { ObjectSource } from '../cluster/objects';
import type { ManifestFile } from '../constructs/manifest-file';
import { subjectOfFile } from '../output/layout';
import { isKind } from '../values/object';
import { oncePer } from '../values/once';

/** The objects of an external Bundle. They reach the model, and never the output. */
export const externalSource = oncePer((bundle: ManifestFile): ObjectSource => {
  const { namespace, name } = subjectOfFile(bundle.file);
  return {
    kind: 'bundle',
    namespace,
    name,
    objects: bundle.objects,
    generated: 0,
    allow: bundle.allow,
    isExternal: true,
    locate: (object, path) => bundle.locationOf(object, path),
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

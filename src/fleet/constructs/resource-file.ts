import { isWrittenAlike } from '../../base/values/json';
import type { KubeObject } from '../../base/values/object';
import { giveSameObjects, type ResolvedResource } from '../config/resolve/resolve';
import { objectsOf } from './chart';
import type { ManifestFile } from './manifest-file';
import { ResourceObjects } from './resource';
import { locationInResource } from './resource-locations';
import { hasGuessedNamespace } from './written-objects';

const NOTHING_ALLOWED: readonly string[] = [];

/** `earlier` holds files of the same document on other clusters. */
export function resourceFile(
  resource: ResolvedResource,
  earlier: readonly ManifestFile[] = [],
): ManifestFile {
  const { name, namespace, spec } = resource;
  const objects =
    earlier.find((file) => file.resource && giveSameObjects(file.resource, resource))?.objects ??
    reusing(
      earlier.at(-1)?.objects,
      objectsOf((scope, id) => new ResourceObjects(scope, id, { resource })),
    );
  const generated = objects.length - (spec.objects?.length ?? 0);
  return {
    kind: 'resource',
    file: `${namespace}/${name}.k8s.yaml`,
    objects,
    generated,
    allow: spec.allow ?? NOTHING_ALLOWED,
    resource,
    locationOf: (object, path) =>
      locationInResource(resource, object, objects.indexOf(object) - generated, path),
  };
}

/** Other defaults or pools leave most objects as they are. Clusters share those, so each is checked and kept once. */
function reusing(
  earlier: readonly KubeObject[] | undefined,
  made: readonly KubeObject[],
): readonly KubeObject[] {
  if (!earlier) return made;
  const objects = made.map((object, index) => {
    const known = earlier[index];
    const isSame =
      known && isWrittenAlike(known, object) && hasGuessedNamespace(known) === hasGuessedNamespace(object);
    return isSame ? known : object;
  });
  const isWhole =
    objects.length === earlier.length && objects.every((each, index) => each === earlier[index]);
  return isWhole ? earlier : objects;
}

import type { ResolvedResource } from '../config/resolve/resolve';
import { makes, selectorLabels } from '../schemas/derived';
import type { GeneratedKind } from '../schemas/resource';
import { isObject, mergePatch, type JsonObject } from '../values/json';
import type { KubeObject, ObjectMeta } from '../values/object';
import { autoscaler } from './objects/autoscaler';
import { budget } from './objects/budget';
import { deployment } from './objects/deployment';
import { filesConfigMap } from './objects/files';
import { ingress } from './objects/ingress';
import { metadataFor } from './objects/metadata';
import { service } from './objects/service';
import { locationInResource } from './resource-locations';
import { withSyncOptions } from './sync-options';
import type { ManifestFile } from './manifest-file';
import { writtenObjects } from './written-objects';

type Maker = (resource: ResolvedResource, metadata: ObjectMeta) => KubeObject;

/** In the order of the output. */
const MAKERS: readonly (readonly [GeneratedKind, Maker])[] = [
  ['ConfigMap', ({ files }, metadata) => filesConfigMap(files, metadata)],
  ['Deployment', deployment],
  ['Service', service],
  ['Ingress', ingress],
  ['HorizontalPodAutoscaler', ({ spec }, metadata) => autoscaler(spec.hosting, metadata)],
  [
    'PodDisruptionBudget',
    ({ name, spec }, metadata) => budget(spec.hosting, metadata, { matchLabels: selectorLabels(name, spec) }),
  ],
];

const NOTHING_ALLOWED: readonly string[] = [];

export function resourceFile(resource: ResolvedResource): ManifestFile {
  const { name, namespace, spec } = resource;
  const metadata = metadataFor(name, namespace, spec.labels);
  const objects: KubeObject[] = [];
  for (const [kind, make] of MAKERS) {
    if (makes(spec, kind)) objects.push(withSyncOptions(patched(make(resource, metadata), kind, resource)));
  }
  const generated = objects.length;
  if (spec.objects) for (const object of writtenObjects(spec.objects, namespace)) objects.push(object);
  return {
    kind: 'resource',
    file: `${namespace}/${name}.k8s.yaml`,
    objects,
    allow: spec.allow ?? NOTHING_ALLOWED,
    resource,
    locationOf: (object, path) =>
      locationInResource(resource, object, objects.indexOf(object) - generated, path),
  };
}

/** Each layer's patch in turn. A `null` in place of a patch drops those of earlier layers. */
function patched(object: KubeObject, kind: GeneratedKind, { layers }: ResolvedResource): KubeObject {
  let result: JsonObject = object;
  for (const { fields } of layers) {
    const patch = fields.patches && fields.patches[kind];
    if (patch === null) result = object;
    else if (patch) result = mergePatch(result, patch) as JsonObject;
  }
  if (result === object) return object;
  // Without these it could not be checked or filed; the checks report the empty name.
  const metadata = {
    name: '',
    namespace: object.metadata.namespace,
    ...(isObject(result.metadata) && result.metadata),
  };
  return { apiVersion: object.apiVersion, kind, ...result, metadata } as KubeObject;
}

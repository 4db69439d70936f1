import { ApiObject, JsonPatch } from 'cdk8s';
import { Construct } from 'constructs';
import { deepEqual, isEmpty, type JsonObject, type StringMap } from '../values/json';
import type { KubeObject, ObjectMeta } from '../values/object';

/** The fields of cdk8s' metadata definition. Its own `toJson` is slow, and throws on a label named `constructor`. */
interface MetadataState {
  readonly labels: StringMap;
  readonly annotations: StringMap;
  readonly finalizers: readonly string[];
  readonly ownerReferences: readonly JsonObject[];
  readonly _additionalAttributes: JsonObject;
}

const NOTHING: StringMap = {};

/** An `ApiObject` that keeps its object as it is: every field, null and key order. */
export class Manifest extends ApiObject {
  /** Where the last patch came from, as a stack. */
  patchedAt?: Error;
  private operations?: JsonPatch[];

  constructor(
    scope: Construct,
    id: string,
    readonly source: KubeObject,
  ) {
    // cdk8s throws on a malformed apiVersion, which the checks report at its line.
    const apiVersion = source.apiVersion.split('/', 2).join('/');
    super(scope, id, { apiVersion, kind: source.kind, metadata: source.metadata });
  }

  override addJsonPatch(...operations: JsonPatch[]): void {
    (this.operations ??= []).push(...operations);
    this.patchedAt = new Error();
  }

  override toJson(): KubeObject {
    return copyOf(this.render());
  }

  /** The final object. Unless a patch or the metadata API changed it, that is `source` itself. */
  render(): KubeObject {
    const metadata = this.currentMetadata();
    const object = metadata === this.source.metadata ? this.source : { ...this.source, metadata };
    return this.operations ? (JsonPatch.apply(copyOf(object), ...this.operations) as KubeObject) : object;
  }

  private currentMetadata(): ObjectMeta {
    const { metadata } = this.source;
    const state = this.metadata as unknown as MetadataState;
    let changes: JsonObject | undefined;
    for (const key in state._additionalAttributes) {
      const value = state._additionalAttributes[key];
      if (key !== 'labels' && key !== 'namespace' && value !== metadata[key])
        changes = { ...changes, [key]: value };
    }
    for (const key of ['labels', 'annotations'] as const) {
      if (!deepEqual(state[key], metadata[key] ?? NOTHING)) changes = { ...changes, [key]: state[key] };
    }
    for (const key of ['finalizers', 'ownerReferences'] as const) {
      const list = state[key];
      if (!isEmpty(list) && !deepEqual(list, metadata[key])) changes = { ...changes, [key]: [...list] };
    }
    return changes ? { ...metadata, ...changes } : metadata;
  }
}

/** The objects of one output file. The first of each kind has the kind as its id. */
export class ObjectGroup extends Construct {
  readonly manifests: readonly Manifest[];

  constructor(scope: Construct, id: string, objects: readonly KubeObject[]) {
    super(scope, id);
    this.manifests = addManifests(this, objects);
  }
}

export function addManifests(scope: Construct, objects: readonly KubeObject[]): Manifest[] {
  return objects.map((object, index) => {
    const isFree = object.kind !== '' && scope.node.tryFindChild(object.kind) === undefined;
    return new Manifest(scope, isFree ? object.kind : `${object.kind}#${index}`, object);
  });
}

function copyOf(object: KubeObject): KubeObject {
  return JSON.parse(JSON.stringify(object)) as KubeObject;
}

import { ApiObject, type Chart } from 'cdk8s';
import type { IConstruct } from 'constructs';
import type { Extension } from '../config/extension';
import { messageOf } from '../diagnostics/failure';
import type { Finding } from '../diagnostics/finding';
import type { SourceLocation } from '../diagnostics/location';
import { compareText, quoteAll } from '../diagnostics/words';
import type { ClusterConfig } from '../schemas/cluster';
import { DEFAULT_NAMESPACE } from '../schemas/common';
import { groupBy } from '../values/group';
import { deepEqual, getIn, isObject } from '../values/json';
import { dnsLabelProblem } from '../values/names';
import type { KubeObject } from '../values/object';
import { addFile, clusterChart } from './chart';
import type { Manifest, ObjectGroup } from './manifest';
import { withSyncOptions } from './sync-options';
import type { ManifestFile } from './manifest-file';
import { writtenObjects } from './written-objects';

/** A failure whose stack does not lead to the user's line. */
class ExtensionFault extends Error {
  constructor(
    message: string,
    readonly origin: unknown,
  ) {
    super(message);
  }
}

/** Builds the cluster's whole construct tree, hands it to `extend.js`, and reads back what is in it then. */
export function synthesizeExtended(
  cluster: ClusterConfig,
  manifestFiles: readonly ManifestFile[],
  extension: Extension,
): { manifestFiles: readonly ManifestFile[]; findings: Finding[] } {
  const chart = clusterChart(cluster.name);
  const groups = manifestFiles
    .toSorted((a, b) => compareText(a.file, b.file))
    .map((manifestFile) => ({ manifestFile, group: addFile(chart, manifestFile) }));
  const addedAt = recordAdditions(chart);
  try {
    const result = extension.run(chart, JSON.parse(JSON.stringify(cluster)) as ClusterConfig);
    if (typeof (result as Promise<unknown> | null)?.then === 'function') {
      (result as Promise<unknown>).then(undefined, () => undefined);
      throw new Error('The function must not be async, since what it adds after an await would be lost.');
    }
    const ours = new Set<IConstruct>(groups.flatMap(({ group }) => [group, ...group.manifests]));
    const theirs = chart.node.root.node.findAll().filter((construct) => !ours.has(construct));
    const kept = groups.filter(({ group }) => chart.node.tryFindChild(group.node.id) === group);
    return {
      manifestFiles: [
        ...kept.map(({ manifestFile, group }) => readBack(manifestFile, group, extension)),
        ...addedFiles(theirs, addedAt, extension),
      ],
      findings: [],
    };
  } catch (error) {
    const finding: Finding = {
      code: 'invalid-value',
      location: extension.locationOf(error instanceof ExtensionFault ? error.origin : error),
      cluster: cluster.name,
      message: (clusters) =>
        `extend.js failed on ${quoteAll(clusters)}: ${messageOf(error).split('\nname:')[0]}`,
      hint: 'Fix the script. It is called once for each cluster, as (chart, cluster).',
    };
    return { manifestFiles, findings: [finding] };
  }
}

/** Notes the stack under which each child is added, which is all that ties a construct to a line. */
function recordAdditions(chart: Chart): (construct: IConstruct) => Error | undefined {
  const stacks = new Map<IConstruct, Error>();
  const node = chart.node as unknown as { addChild(child: IConstruct, id: string): void };
  const addChild = node.addChild.bind(node);
  node.addChild = (child, id) => {
    stacks.set(child, new Error());
    addChild(child, id);
  };
  return (construct) => construct.node.scopes.map((scope) => stacks.get(scope)).find(Boolean);
}

function readBack(manifestFile: ManifestFile, group: ObjectGroup, extension: Extension): ManifestFile {
  const manifests = new Map<KubeObject, Manifest>();
  for (const manifest of group.manifests) {
    if (group.node.tryFindChild(manifest.node.id) !== manifest) continue;
    const object = guarded(() => manifest.render(), manifest.patchedAt);
    manifests.set(
      object === manifest.source ? object : withSyncOptions(whole(object, manifest.patchedAt)),
      manifest,
    );
  }
  const objects = [...manifests.keys()];
  if (
    objects.length === manifestFile.objects.length &&
    objects.every((object, index) => object === manifestFile.objects[index])
  )
    return manifestFile;
  return {
    ...manifestFile,
    objects,
    locationOf(object, path) {
      const { source, patchedAt } = manifests.get(object) as Manifest;
      const [before, after] = [getIn(source, path), getIn(object, path)];
      const isUntouched = deepEqual(before, after) || (isObject(before) && isObject(after));
      return isUntouched ? manifestFile.locationOf(source, path) : extension.locationOf(patchedAt);
    },
  };
}

function addedFiles(
  constructs: readonly IConstruct[],
  addedAt: (construct: IConstruct) => Error | undefined,
  extension: Extension,
): ManifestFile[] {
  for (const construct of constructs) {
    const [problem] = guarded(() => construct.node.validate(), addedAt(construct));
    if (problem !== undefined) throw new ExtensionFault(problem, addedAt(construct));
  }
  const apiObjects = constructs.filter(ApiObject.isApiObject);
  const rendered = apiObjects.map((apiObject) =>
    whole(
      guarded(() => JSON.parse(JSON.stringify(apiObject.toJson())), addedAt(apiObject)),
      addedAt(apiObject),
    ),
  );
  const written = writtenObjects(rendered, DEFAULT_NAMESPACE);
  const origins = new Map(written.map((object, index) => [object, addedAt(apiObjects[index] as ApiObject)]));
  const byFolder = groupBy(written, ({ metadata: { namespace } }) =>
    typeof namespace === 'string' && !dnsLabelProblem(namespace) ? namespace : DEFAULT_NAMESPACE,
  );
  const locationOf = (object: KubeObject): SourceLocation => extension.locationOf(origins.get(object));
  return [...byFolder].map(([folder, objects]) => ({
    kind: 'extension',
    file: `${folder}/extend.app.k8s.yaml`,
    objects,
    allow: [],
    locationOf,
  }));
}

function whole(object: unknown, origin: unknown): KubeObject {
  const identity = [['apiVersion'], ['kind'], ['metadata', 'name']];
  if (identity.every((path) => typeof getIn(object, path) === 'string')) return object as KubeObject;
  throw new ExtensionFault('An object needs an apiVersion, a kind and a metadata.name.', origin);
}

function guarded<T>(work: () => T, origin: unknown): T {
  try {
    return work();
  } catch (error) {
    throw new ExtensionFault(messageOf(error), origin);
  }
}

/** Gives one cluster of a Resource the input's workers and jobs. */
import { podTemplateIn } from '../../../analysis/kinds/lookup';
import { deepEqual, getIn, isEmpty, isObject, own, type JsonObject } from '../../../base/values/json';
import { mapAt } from '../../../base/values/loose';
import { identityOf, type KubeObject } from '../../../base/values/object';
import { saysWhatItRuns } from '../../../fleet/config/slips/components';
import type { ManifestFile } from '../../../fleet/constructs/manifest-file';
import { COMPONENT_GROUPS } from '../../../fleet/schemas/components';
import { componentIdOf, type ComponentId } from '../../../inputs/stored/component-labels';
import type { DraftConfig } from '../draft-config';
import { differenceOf, pathsOf, withValue, type Steps } from '../layer-tree';
import { componentGroupOf, componentsFor, fitComponents, type Component } from '../manifests/components';
import { serves } from '../manifests/propose';
import type { ClusterInput } from './comparisons';
import { withOverride, type DraftDocument, type Layers } from './draft-document';

/** The input, by the part of the document that is to give it. */
export interface Parts {
  /** For the main workload's fields, and for `objects`. */
  readonly own: readonly KubeObject[];
  readonly components: readonly Component[];
  /** The workers and jobs that the cluster is to lose. */
  readonly lost: readonly ComponentId[];
}

/** An object stays in the part that has it. A new workload becomes a worker or job, unless it is among `unfit`. */
export function partsOf(
  { name, input, dropped, isNew }: ClusterInput,
  file: ManifestFile,
  unfit: ReadonlySet<KubeObject>,
): Parts {
  if (!file.resource) return { own: input, components: [], lost: [] };
  const generated = file.objects.slice(0, file.generated);
  const main = generated.find(podTemplateIn) as KubeObject;
  const ofComponents = generated.filter(componentIdOf);
  const [inOutput, inComponents, given, gone] = [file.objects, ofComponents, input, dropped].map(
    (objects) => new Set(objects.map(identityOf)),
  ) as [Set<string>, Set<string>, Set<string>, Set<string>];
  const isHeld = (object: KubeObject): boolean => inComponents.has(identityOf(object));
  const isFree = (object: KubeObject): boolean =>
    !inOutput.has(identityOf(object)) && !unfit.has(object) && !serves(object, main);
  const isGone = (object: KubeObject): boolean =>
    gone.has(identityOf(object)) || (isNew && !given.has(identityOf(object)));

  const available = input.filter((object) => isHeld(object) || isFree(object));
  const kept = ofComponents.filter((object) => !given.has(identityOf(object)) && !isGone(object));
  const components = componentsFor(
    name,
    available.filter(componentGroupOf),
    [...available, ...kept],
    ofComponents,
  );
  const taken = new Set(components.flatMap(({ made }) => made));
  return {
    own: input.filter((object) => !taken.has(object) && !(isHeld(object) && podTemplateIn(object))),
    components,
    lost: ofComponents
      .filter((each) => podTemplateIn(each) && isGone(each))
      .flatMap((each) => componentIdOf(each) ?? []),
  };
}

export function foldComponents(
  { document, config, cluster, name }: ClusterInput & { document: DraftDocument; config: DraftConfig },
  start: Layers,
  { components, lost }: Parts,
  image: string | undefined,
): { layers: Layers; paths: Steps[]; unfit: readonly Component[] } {
  const key = cluster.value.name;
  const cleared = lost.reduce(
    (layers, id) => withOverride(layers, key, { [id.group]: { [id.key]: null } }),
    start,
  );
  const layersWith = (layer: JsonObject): Layers => ({
    ...start,
    overrides: { ...start.overrides, [key]: layer },
  });
  const task = {
    name,
    namespace: document.namespace,
    clusters: [cluster.value],
    components,
    written: (change: JsonObject) => config.written(change, image),
    synthesize: (each: JsonObject) => document.fileOn(cluster, layersWith(each)),
  };
  const fitFrom = (from: JsonObject): ReturnType<typeof fitComponents> =>
    fitComponents(task, from, components.length > 0 ? task.synthesize(from) : undefined);
  const edited = fitFrom(own(cleared.overrides, key) ?? {});
  // What the override said of a component before may stand in the way, as a list in another order does.
  const emptied = edited.unfit.reduce(
    (each, id) => withValue(each, [id.group, id.key], undefined),
    edited.layer,
  );
  const { layer: fitted, unfit } = edited.unfit.length > 0 ? fitFrom(emptied) : edited;
  const before = own(start.overrides, key) ?? {};
  // With neither a name nor a command, a new entry in an override would read as left over from one that was removed.
  const layer = components.reduce((each, { group, key: entry, workload }) => {
    const written = getIn(each, [group, entry]);
    const isNew = [start.top, before].every((fields) => getIn(fields, [group, entry]) === undefined);
    if (!isNew || !isObject(written) || saysWhatItRuns(written)) return each;
    const known = task.synthesize(before)?.resource?.components ?? [];
    return known.some((other) => other.group === group && other.key === entry)
      ? each
      : withValue(each, [group, entry, 'name'], workload.metadata.name);
  }, fitted);
  const paths = COMPONENT_GROUPS.flatMap((group) =>
    Object.entries(mapAt(layer, group)).flatMap(([entry, value]): Steps[] => {
      const earlier = own(mapAt(before, group), entry);
      if (deepEqual(earlier, value)) return [];
      const change = { [entry]: differenceOf(earlier, value) ?? value };
      return pathsOf(change, mapAt(start.top, group)).map((path) => [group, ...path]);
    }),
  );
  return { layers: isEmpty(layer) ? start : layersWith(layer), paths, unfit };
}

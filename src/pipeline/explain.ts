import { layerOf, locationOfField } from '../config/layers/origin';
import { mergeOn, type Layer, type MergedResource } from '../config/resolve/resolve';
import { runsOn } from '../config/documents/targets';
import { DEFAULT_TARGET_PERCENT } from '../constructs/objects/autoscaler';
import { strategy } from '../constructs/objects/deployment';
import { Failure } from '../diagnostics/failure';
import { atKey, below, formatPath, formatLocation, type Path } from '../diagnostics/location';
import { didYouMean } from '../diagnostics/suggest';
import { quote } from '../diagnostics/words';
import { DEFAULT_NAMESPACE } from '../schemas/common';
import { hasService } from '../schemas/derived';
import { replicaRange } from '../schemas/hosting';
import { slugOf } from '../schemas/resource';
import { getIn, isObject, type Json, type JsonObject } from '../values/json';
import type { Fleet } from './build';
import { lateChanges, type LateChange } from './late-changes';

/** One final value, and what set it. */
export interface ValueOrigin {
  readonly path: string;
  readonly value: string;
  readonly layer: string;
  /** `file:line`; empty for a built-in default. */
  readonly location: string;
}

/** A resource's final values on each built cluster that it runs on. */
export function explainResource({ config, clusters }: Fleet, slug: string): Map<string, ValueOrigin[]> {
  const declared = config.resources.find(({ value }) => slugOf(value) === slug);
  if (!declared) {
    if (config.mayBeLost(slug))
      throw new Failure(`Resource ${quote(slug)} could not be read.`, 'Fix the errors above.');
    const hint = didYouMean(
      slug,
      config.resources.map(({ value }) => slugOf(value)),
    );
    throw new Failure(`There is no resource ${quote(slug)}.`, hint);
  }
  const explained = new Map<string, ValueOrigin[]>();
  for (const cluster of config.clusters) {
    const build = clusters.find((built) => built.cluster === cluster.value);
    if (!build || !runsOn(declared.value.clusters, cluster.value)) continue;
    const origins = originsIn(mergeOn(declared, cluster));
    explained.set(cluster.value.name, withLateChanges(origins, lateChanges(build, slug)));
  }
  return explained;
}

/** A field shows the value that the final objects have. What only `extend.js` sets gets a row of its own. */
function withLateChanges(origins: readonly ValueOrigin[], changes: readonly LateChange[]): ValueOrigin[] {
  const rows = [...origins];
  for (const { by, fields, inObject, value, location } of changes) {
    const origin = {
      value: value === undefined ? '(cleared)' : shown(value),
      layer: by,
      location: location ? formatLocation(location) : '',
    };
    const stale = rows.filter(({ path }) => fields.includes(path));
    for (const row of stale) rows[rows.indexOf(row)] = { path: row.path, ...origin };
    if (stale.length === 0 && by === 'extend.js')
      rows.push({ path: (location && fields[0]) ?? inObject, ...origin });
  }
  return rows;
}

function originsIn(resource: MergedResource): ValueOrigin[] {
  const written = leavesOf(resource.spec as Json, []).map(([path, value]) => ({
    path: formatPath(path),
    value,
    layer: nameOf(layerOf(resource, path)),
    location: formatLocation(locationOfField(resource, path)),
  }));
  const patches = resource.layers.flatMap((layer) =>
    Object.entries(layer.fields.patches ?? {}).map(([kind, patch]) => ({
      path: `patches.${kind}`,
      value: JSON.stringify(patch),
      layer: nameOf(layer),
      location: formatLocation(atKey(below(layer.location, 'patches', kind))),
    })),
  );
  const defaults = builtInDefaults(resource)
    .filter(([path]) => getIn(resource.spec, path) === undefined)
    .map(([path, value]) => ({
      path: formatPath(path),
      value: shown(value),
      layer: nameOf(undefined),
      location: '',
    }));
  return [...written, ...clearedIn(resource), ...patches, ...defaults];
}

/** A value that is gone has no row of its own, yet its absence is often the thing to explain. */
function clearedIn(resource: MergedResource): ValueOrigin[] {
  const cleared = resource.layers.flatMap((layer) => {
    const { overrides, patches, ...fields } = layer.fields as JsonObject;
    return nullsIn(fields, [])
      .filter((path) => getIn(resource.spec, path) === undefined)
      .map((path) => ({
        path: formatPath(path),
        value: '(cleared)',
        layer: nameOf(layer),
        location: formatLocation(atKey(below(layer.location, ...path))),
      }));
  });
  return [...new Map(cleared.map((origin) => [origin.path, origin])).values()];
}

function nullsIn(value: Json | undefined, path: Path): Path[] {
  if (value === null) return [path];
  return isObject(value)
    ? Object.entries(value).flatMap(([key, child]) => nullsIn(child, [...path, key]))
    : [];
}

/** Read from the objects themselves where they have one, so that the two cannot drift apart. */
function builtInDefaults({ spec }: MergedResource): (readonly [Path, Json])[] {
  const { autoscaled } = replicaRange(spec.hosting);
  const rolling = strategy(spec.hosting).rollingUpdate as JsonObject | undefined;
  const defaults: (readonly [Path, Json | undefined])[] = [
    [['namespace'], DEFAULT_NAMESPACE],
    [['service'], hasService(spec) ? 'ClusterIP' : undefined],
    [['hosting', 'minReplicas'], 1],
    [['hosting', 'targetCpuUtilization'], autoscaled ? DEFAULT_TARGET_PERCENT : undefined],
    [['hosting', 'deployStrategy'], 'Rolling'],
    [['hosting', 'maxSurge'], rolling?.maxSurge],
    [['hosting', 'maxUnavailable'], rolling?.maxUnavailable],
  ];
  return defaults.flatMap(([path, value]) => (value === undefined ? [] : [[path, value] as const]));
}

function leavesOf(value: Json | undefined, path: Path): (readonly [Path, string])[] {
  if (value === undefined) return [];
  // A Secret may be among the objects, and this output ends up in logs.
  if (path[0] === 'objects' && path.length === 2 && getIn(value, ['kind']) === 'Secret') {
    return [[path, `Secret ${getIn(value, ['metadata', 'name'])} (not shown)`]];
  }
  const isNested =
    isObject(value) || (Array.isArray(value) && value.some((item) => typeof item === 'object'));
  const children = isNested ? Object.entries(value) : [];
  if (children.length === 0) return path.length > 0 ? [[path, shown(value)]] : [];
  return children.flatMap(([key, child]) =>
    leavesOf(child, [...path, Array.isArray(value) ? Number(key) : key]),
  );
}

function shown(value: Json): string {
  return typeof value === 'string' && /^\S+$/.test(value) ? value : JSON.stringify(value);
}

function nameOf(layer: Layer | undefined): string {
  if (!layer) return 'built-in default';
  if (layer.kind === 'override') return `override ${layer.key}`;
  return layer.kind === 'defaults' ? 'cluster defaults' : 'resource';
}

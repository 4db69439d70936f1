import { runsOn } from '../config/documents/targets';
import { layerOf, locationOfField } from '../config/layers/origin';
import { mergeOn, type Layer, type MergedResource } from '../config/resolve/resolve';
import { Failure } from '../diagnostics/failure';
import { atKey, below, formatPath, type Path } from '../diagnostics/location';
import { didYouMean } from '../diagnostics/suggest';
import { quote } from '../diagnostics/words';
import { slugOf } from '../schemas/resource';
import { getIn, isObject, type Json, type JsonObject } from '../values/json';
import type { Fleet } from './build';
import { builtInDefaults } from './built-in-defaults';
import { lateChanges, type LateChange } from './late-changes';
import { valueOrigin, type SetValue, type ValueOrigin } from './value-origin';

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
    const values = withLateChanges(valuesIn(mergeOn(declared, cluster)), lateChanges(build, slug));
    explained.set(
      cluster.value.name,
      values.map((value) => valueOrigin(value, cluster)),
    );
  }
  return explained;
}

/** A field shows the value that the final objects have. What only `extend.js` sets gets a row of its own. */
function withLateChanges(values: readonly SetValue[], changes: readonly LateChange[]): SetValue[] {
  const rows = [...values];
  for (const { by, fields, inObject, value = null, location } of changes) {
    const origin = { value, layer: by, location };
    const stale = rows.filter(({ path }) => fields.includes(path));
    for (const row of stale) rows[rows.indexOf(row)] = { path: row.path, ...origin };
    if (stale.length === 0 && by === 'extend.js')
      rows.push({ path: (location && fields[0]) ?? inObject, ...origin });
  }
  return rows;
}

function valuesIn(resource: MergedResource): SetValue[] {
  const written = leavesOf(resource.spec as Json, []).map(([path, value]) => ({
    path: formatPath(path),
    value,
    layer: nameOf(layerOf(resource, path)),
    location: locationOfField(resource, path),
  }));
  const patches = resource.layers.flatMap((layer) =>
    Object.entries(layer.fields.patches ?? {}).map(([kind, patch]) => ({
      path: `patches.${kind}`,
      value: patch ?? null,
      layer: nameOf(layer),
      location: atKey(below(layer.location, 'patches', kind)),
    })),
  );
  const defaults = builtInDefaults(resource)
    .filter(([path]) => getIn(resource.spec, path) === undefined)
    .map(([path, value]) => ({ path: formatPath(path), value, layer: nameOf(undefined) }));
  return [...written, ...clearedIn(resource), ...patches, ...defaults];
}

/** A value that is gone has no row of its own, yet its absence is often the thing to explain. */
function clearedIn(resource: MergedResource): SetValue[] {
  const cleared = resource.layers.flatMap((layer) => {
    const { overrides, patches, ...fields } = layer.fields as JsonObject;
    return nullsIn(fields, [])
      .filter((path) => getIn(resource.spec, path) === undefined)
      .map((path) => ({
        path: formatPath(path),
        value: null,
        layer: nameOf(layer),
        location: atKey(below(layer.location, ...path)),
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

function leavesOf(value: Json | undefined, path: Path): (readonly [Path, Json])[] {
  if (value === undefined) return [];
  // A Secret may be among the objects, and this output ends up in logs.
  if (path[0] === 'objects' && path.length === 2 && getIn(value, ['kind']) === 'Secret') {
    return [[path, `Secret ${getIn(value, ['metadata', 'name'])} (not shown)`]];
  }
  const isNested =
    isObject(value) || (Array.isArray(value) && value.some((item) => typeof item === 'object'));
  const children = isNested ? Object.entries(value) : [];
  if (children.length === 0) return path.length > 0 ? [[path, value]] : [];
  return children.flatMap(([key, child]) =>
    leavesOf(child, [...path, Array.isArray(value) ? Number(key) : key]),
  );
}

function nameOf(layer: Layer | undefined): string {
  if (!layer) return 'built-in default';
  const { kind, profile, key } = layer;
  if (kind === 'profile')
    return key === undefined ? `profile ${profile}` : `profile ${profile}, override ${key}`;
  if (kind === 'override') return `override ${key}`;
  return kind === 'defaults' ? 'cluster defaults' : 'resource';
}

import type { ClusterOverview, ResourceDocument } from '../../../server/types';
import type { Json, JsonObject } from '../../../values/json';
import type { Field } from './field';
import { asMap, same, valueAt } from './json';

/** The layer that the form edits, the resource itself or one override, and the clusters that it reaches. */
export interface Scope {
  readonly document: ResourceDocument;
  readonly override?: string;
  readonly clusters: readonly ClusterOverview[];
}

interface Reading<T> {
  /** With earlier layers applied. Where those differ between clusters, only what this layer says. */
  readonly value: T;
  /** Each cluster's value, if they differ. */
  readonly differing?: readonly (readonly [cluster: string, value: T])[];
  /** Whether the edited layer names the field. */
  readonly own: boolean;
  /** Whether an earlier layer supplies the value. */
  readonly inherited: boolean;
}

export function overrideKeys(document: ResourceDocument): string[] {
  return Object.keys(asMap(document.overrides));
}

export function appliesTo(override: string, { name, labels }: ClusterOverview): boolean {
  return override === name || Object.entries(labels).some(([key, value]) => override === `${key}=${value}`);
}

export function layerOf({ document, override }: Pick<Scope, 'document' | 'override'>): JsonObject {
  return override === undefined ? document : asMap(valueAt(document, ['overrides', override]));
}

/** The overrides that come before the edited one on a cluster: those by label, if it goes by name. */
function earlierOverrides({ document, override }: Scope, cluster: ClusterOverview): JsonObject[] {
  if (override !== cluster.name) return [];
  return overrideKeys(document)
    .filter((key) => key !== override && appliesTo(key, cluster))
    .map((key) => layerOf({ document, override: key }));
}

function readFrom<T>(field: Field<T>, layers: readonly JsonObject[]): T {
  return field.read(layers.map((layer) => valueAt(layer, field.keys)).filter((said) => said !== undefined));
}

export function readField<T>(field: Field<T>, scope: Scope): Reading<T> {
  const layers = (cluster?: ClusterOverview): JsonObject[] => [
    asMap(cluster?.defaults),
    scope.document,
    ...(cluster ? earlierOverrides(scope, cluster) : []),
    ...(scope.override === undefined ? [] : [layerOf(scope)]),
  ];
  const own = valueAt(layerOf(scope), field.keys) !== undefined;
  const values = scope.clusters.map((cluster) => [cluster.name, readFrom(field, layers(cluster))] as const);
  const differ = values.some(([, value]) => !same(value, values[0]?.[1]));
  const value = readFrom(field, layers(differ ? undefined : scope.clusters[0]));
  return {
    value,
    differing: differ ? values : undefined,
    own,
    inherited: !own && !same(value, field.read([])),
  };
}

/** The later overrides that set a field again, so that an edit here does not reach their clusters. */
export function hidingOverrides<T>(field: Field<T>, scope: Scope): [key: string, value: T][] {
  const { document, override, clusters } = scope;
  const isLater = (key: string): boolean =>
    override === undefined || (key !== override && clusters.some(({ name }) => name === key));
  return overrideKeys(document).flatMap((key) => {
    const said = valueAt(document, ['overrides', key, ...field.keys]);
    return isLater(key) && said !== undefined ? [[key, field.read([said])] as [string, T]] : [];
  });
}

/** The clusters that a `clusters` field names. Only the server evaluates a selector: `selected` is its answer. */
export function targetClusters(
  targets: Json,
  clusters: readonly ClusterOverview[],
  selected: readonly string[],
): readonly ClusterOverview[] {
  if (typeof targets !== 'object' || targets === null) return clusters;
  const names: readonly Json[] = Array.isArray(targets) ? targets : selected;
  return clusters.filter(({ name }) => names.includes(name));
}

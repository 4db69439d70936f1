import type { ClusterConfig } from '../../schemas/cluster';
import { deepEqual, getIn, isObject, own, type Json, type JsonObject } from '../../values/json';
import { filterKeys, listAt, mapAt, omit } from '../values';

/** The lists that layers add up, and what tells their entries apart. */
const MERGED_LISTS: Readonly<Record<string, (entry: JsonObject) => JsonObject>> = {
  containers: ({ name }) => ({ name }),
  initContainers: ({ name }) => ({ name }),
  volumes: ({ name }) => ({ name }),
  volumeMounts: ({ mountPath }) => ({ mountPath }),
  tolerations: (toleration) => toleration,
  objects: (object) => ({
    kind: object.kind,
    metadata: filterKeys(mapAt(object, 'metadata'), (key) => key === 'name' || key === 'namespace'),
  }),
};

/** Adds the `null`s that keep the clusters' defaults from changing what runs. Their patches are undone by patches. */
export function cancelDefaults(fields: JsonObject, clusters: readonly ClusterConfig[]): JsonObject {
  return clusters.reduce(
    (cancelled, { defaults }) => cancel(cancelled, omit((defaults ?? {}) as JsonObject, 'allow', 'patches')),
    fields,
  );
}

function cancel(fields: JsonObject, defaults: JsonObject): JsonObject {
  const entries = Object.entries(defaults).flatMap(([key, inherited]): [string, Json][] => {
    const value = own(fields, key);
    if (inherited == null || value === null) return [];
    if (value === undefined) return [[key, null]];
    if (isObject(value) && isObject(inherited)) return [[key, cancel(value, inherited)]];
    const idOf = own(MERGED_LISTS, key);
    if (!idOf || !Array.isArray(value)) return [];
    const isListed = (id: JsonObject): boolean =>
      listAt(value).some((entry) => deepEqual(idOf(omit(entry, '$patch')), id));
    const unwanted = listAt(inherited)
      .filter((entry) => getIn(entry, ['$patch']) === undefined)
      .map(idOf)
      .filter((id) => !isListed(id));
    return [[key, [...value, ...unwanted.map((id) => ({ ...id, $patch: 'delete' }))]]];
  });
  return { ...fields, ...Object.fromEntries(entries) };
}

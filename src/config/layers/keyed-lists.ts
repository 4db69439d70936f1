import { isObject, type Json, type JsonObject } from '../../values/json';

/** What makes two entries of a list the same entry. Undefined for an entry that lacks it. */
export type EntryId = (entry: JsonObject) => string | undefined;

const byName: EntryId = (entry) => textOrNothing(entry.name);

const KEYED_LISTS: ReadonlyMap<string, EntryId> = new Map([
  ['containers', byName],
  ['initContainers', byName],
  ['volumes', byName],
  ['volumeMounts', (entry) => textOrNothing(entry.mountPath)],
  [
    'tolerations',
    ({ key, operator, value, effect, tolerationSeconds }) =>
      JSON.stringify([key || '', operator || 'Equal', value || '', effect || '', tolerationSeconds ?? null]),
  ],
]);

/** How the list under `key` merges; undefined if it is replaced whole. `objects` is special only at the root. */
export function entryIdFor(key: string | number | undefined, list: readonly Json[]): EntryId | undefined {
  const idOf = typeof key === 'string' ? KEYED_LISTS.get(key) : undefined;
  // A custom resource may use one of these names for a list of anything.
  return idOf && list.every((entry) => isObject(entry) && idOf(entry) !== undefined) ? idOf : undefined;
}

/** Entries of `objects`. One that names no namespace is in the document's. */
export function objectIdIn(namespace: string): EntryId {
  return ({ kind, metadata }) => {
    const meta = metadata as JsonObject;
    return JSON.stringify([kind, meta.namespace ?? namespace, meta.name]);
  };
}

export function isDeletion(entry: Json): boolean {
  return isObject(entry) && entry.$patch === 'delete';
}

function textOrNothing(value: Json | undefined): string | undefined {
  return typeof value === 'string' ? value : undefined;
}

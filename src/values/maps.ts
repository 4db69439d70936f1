import { getIn, isEmpty, isObject, type Json, type JsonObject } from './json';

/** The map at a path, or an empty one. */
export function mapAt(value: unknown, ...path: (string | number)[]): JsonObject {
  const found = getIn(value, path);
  return isObject(found) ? found : {};
}

/** The maps in the list at a path. */
export function listAt(value: unknown, ...path: (string | number)[]): JsonObject[] {
  const found = getIn(value, path);
  return Array.isArray(found) ? found.filter(isObject) : [];
}

export function textAt(value: unknown, ...path: (string | number)[]): string | undefined {
  const found = getIn(value, path);
  return typeof found === 'string' ? found : undefined;
}

export function filterKeys(map: JsonObject, keep: (key: string, value: Json) => boolean): JsonObject {
  return Object.fromEntries(
    Object.entries(map).filter(([key, value]) => value !== undefined && keep(key, value)),
  );
}

export function omit(map: JsonObject, ...keys: readonly string[]): JsonObject {
  return filterKeys(map, (key) => !keys.includes(key));
}

export function hasOnly(map: JsonObject, ...keys: readonly string[]): boolean {
  return isEmpty(omit(map, ...keys));
}

/** Without the entries that are an empty map or list. It looks no deeper, since `emptyDir: {}` means something. */
export function nonEmpty(map: JsonObject): JsonObject {
  return filterKeys(map, (_, value) => value === null || typeof value !== 'object' || !isEmpty(value));
}

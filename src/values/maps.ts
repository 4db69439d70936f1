import { isEmpty, type Json, type JsonObject } from './json';

export function filterKeys(map: JsonObject, keep: (key: string, value: Json) => boolean): JsonObject {
  const kept: JsonObject = {};
  for (const key in map) {
    const value = map[key];
    if (value !== undefined && keep(key, value)) setOwn(kept, key, value);
  }
  return kept;
}

/** An assignment to `__proto__` would change the prototype, and lose the entry. */
export function setOwn(map: JsonObject, key: string, value: Json): void {
  if (key !== '__proto__') map[key] = value;
  else Object.defineProperty(map, key, { value, enumerable: true, writable: true, configurable: true });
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

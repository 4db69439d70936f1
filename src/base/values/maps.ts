import { isEmpty, isObject, type Json, type JsonObject } from './json';

export function filterKeys(map: JsonObject, keep: (key: string, value: Json) => boolean): JsonObject {
  const kept: JsonObject = {};
  for (const key in map) {
    const value = map[key];
    if (value !== undefined && keep(key, value)) setOwn(kept, key, value);
  }
  return kept;
}

/** An entry that is `undefined` stays so. */
export function mapValues<T>(
  map: JsonObject,
  change: (value: Json, key: string) => T,
): Record<string, T | undefined> {
  const changed: Record<string, T | undefined> = {};
  for (const key in map) {
    const value = map[key];
    setOwn(changed, key, value === undefined ? value : change(value, key));
  }
  return changed;
}

/**
 * Sets a key that users chose. An assignment to `__proto__` would change the prototype, and lose the entry. An entry
 * `toString` would make `String(map)` throw, in each check that meets the map where a scalar is due.
 */
export function setOwn<T>(map: Record<string, T | undefined>, key: string, value: T): void {
  if (key === 'toString')
    Object.defineProperty(map, Symbol.toPrimitive, { value: Object.prototype.toString });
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

/** A copy of a value in which `change` has replaced each text. Keys stay as they are. */
export function withTexts<T>(value: T, change: (text: string) => string | number): T {
  if (typeof value === 'string') return change(value) as T;
  if (Array.isArray(value)) return value.map((each) => withTexts(each, change)) as T;
  if (!isObject(value)) return value;
  return mapValues(value, (each) => withTexts(each, change)) as T;
}

import type { Path } from '../diagnostics/place';
import { isObject, type Json } from '../values/json';

/** The paths of the strings in `value`, keys included, that pass `test`. */
export function pathsOfText(
  value: Json | undefined,
  test: (text: string) => boolean,
  path: Path = [],
): Path[] {
  if (typeof value === 'string') return test(value) ? [path] : [];
  if (Array.isArray(value)) return value.flatMap((item, index) => pathsOfText(item, test, [...path, index]));
  if (!isObject(value)) return [];
  return Object.entries(value).flatMap(([key, item]) =>
    test(key) ? [[...path, key]] : pathsOfText(item, test, [...path, key]),
  );
}

import type { Path } from '../../../base/diagnostics/location';
import { isObject, type JsonObject } from '../../../base/values/json';
import type { Raw } from '../../../base/values/raw';
import {
  FIELDS_WITHOUT_VARIABLES,
  hasPlaceholder,
  variablesIn,
  withComponentDeferred,
} from '../../../base/values/variables';
import { componentDepthOf } from '../../schemas/components';

/** A text value that holds a variable, and its path in the document. */
export interface Placeholder {
  readonly path: Path;
  readonly text: string;
  /** The variables that it uses, with repeats. */
  readonly references: readonly string[];
}

/** The placeholders in a layer and in its overrides. `start` is the layer's path in its document. */
export function placeholdersIn(layer: unknown, start: Path = []): Placeholder[] {
  const found: Placeholder[] = [];
  const path = [...start];
  const visit = (step: string | number, value: unknown): void => {
    path.push(step);
    if (typeof value === 'string') {
      if (hasPlaceholder(value)) {
        const text = componentDepthOf(path.slice(start.length)) > 0 ? withComponentDeferred(value) : value;
        found.push({ path: [...path], text, references: variablesIn(text) });
      }
    } else if (Array.isArray(value)) value.forEach((item, index) => visit(index, item));
    else if (isObject(value)) for (const key in value) visit(key, value[key]);
    path.pop();
  };
  if (!isObject(layer)) return found;
  for (const key in layer) {
    // The value of a variable is filled in only when it is used.
    if (key !== 'overrides' && key !== 'vars' && !FIELDS_WITHOUT_VARIABLES.has(key) && !key.startsWith('x-'))
      visit(key, layer[key]);
  }
  if (start.length > 0 || !isObject(layer.overrides)) return found;
  const overrides = Object.entries(layer.overrides);
  return found.concat(overrides.flatMap(([key, fields]) => placeholdersIn(fields, ['overrides', key])));
}

/** A copy of the document with the placeholders filled in. Aliases share values, so nothing is changed in place. */
export function withPlaceholdersFilled(
  document: JsonObject,
  placeholders: readonly Placeholder[],
  valueOf: (placeholder: Placeholder) => Raw,
): JsonObject {
  type Parent = Record<string | number, unknown>;
  const root = { ...document };
  for (const placeholder of placeholders) {
    const { path } = placeholder;
    let original: Parent = document;
    let copy: Parent = root;
    for (let depth = 0; depth < path.length - 1; depth++) {
      const step = path[depth] as string | number;
      original = original[step] as Parent;
      if (copy[step] === original) copy[step] = Array.isArray(original) ? [...original] : { ...original };
      copy = copy[step] as Parent;
    }
    copy[path.at(-1) as string | number] = valueOf(placeholder);
  }
  return root;
}

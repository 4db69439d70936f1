import type { JsonObject } from '../../../values/json';
import { ALL_FIELDS, type Field } from './fields';
import { same, withValue } from './json';
import { readField, type Scope } from './scope';

/** Only the fields that the user touched, so that the rest always show, and keep, what the file says. */
export type Draft = ReadonlyMap<Field, { readonly edited: unknown; readonly from: unknown }>;

export function withEdit<T>(draft: Draft, scope: Scope, field: Field<T>, edited: T | undefined): Draft {
  const next = new Map(draft);
  if (edited === undefined) next.delete(field);
  else next.set(field, { edited, from: readField(field, scope).value });
  return next;
}

/** What the user made of a field whose value is now `current`, or undefined if they left it alone. */
export function editedValue<T>(draft: Draft, field: Field<T>, current: T): T | undefined {
  const edit = draft.get(field) as { edited: T; from: T } | undefined;
  if (!edit || same(edit.from, current)) return edit?.edited;
  // Typing a value and then the old one again is no reason to undo what someone else has saved since.
  if (same(edit.edited, edit.from)) return current;
  return field.rebase ? field.rebase(edit.edited, edit.from, current) : edit.edited;
}

/** The merge patch of what the user changed. */
export function patchOf(draft: Draft, scope: Scope): JsonObject {
  let patch: JsonObject = {};
  for (const field of ALL_FIELDS) {
    if (!draft.has(field)) continue;
    const { value, differing } = readField(field, scope);
    // A value that is described is one whole. A list or a map changes entry by entry, from what was shown.
    const before = differing && field.describe ? undefined : value;
    const change = field.write(editedValue(draft, field, value), before);
    if (change !== undefined) patch = withValue(patch, field.keys, change);
  }
  return patch;
}

/** What differs between two versions of a resource, for someone who was editing the older. */
export function changesBetween(older: Scope, newer: Scope): string[] {
  return ALL_FIELDS.flatMap((field) => {
    const [from, to] = [readField(field, older).value, readField(field, newer).value];
    if (same(from, to)) return [];
    return field.describe ? `${field.label} (${field.describe(from)} → ${field.describe(to)})` : field.label;
  });
}

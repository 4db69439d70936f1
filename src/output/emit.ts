import type { Json, JsonObject } from '../values/json';
import { YAML_MARKER } from './marker';
import { inlineText, numberText, valueText } from './scalar';

/** YAML allows 1,024 characters before a key's colon. */
const LONGEST_SIMPLE_KEY = 1000;
const MOST_REMEMBERED_KEYS = 4096;

/** A fleet has few distinct keys, and testing each for quotes would be half the emitter's work. */
const keyTexts = new Map<string, string>();

/** One document, with no `---`. Keys keep their order; `undefined` is left out and `null` is kept. */
export function emitYaml(value: Json): string {
  if (typeof value === 'string') return `${inlineText(value)}\n`;
  return `${block(value, '', '') || leaf(value, '')}\n`;
}

/** A generated file: the marker, then each object as a document. */
export function emitFile(objects: readonly Json[]): string {
  const parts = [YAML_MARKER];
  for (const object of objects) parts.push('---\n', emitYaml(object));
  // Joining flattens the many small strings, which would otherwise stay in memory until the file is written.
  return parts.join('');
}

/** The lines of a map or list, the first after `lead` and the rest after `indent`. Empty for any other value. */
function block(value: Json, lead: string, indent: string): string {
  if (typeof value !== 'object' || value === null) return '';
  return Array.isArray(value) ? list(value, lead, indent) : map(value, lead, indent);
}

function map(object: JsonObject, lead: string, indent: string): string {
  const newLine = `\n${indent}`;
  const inner = `${indent}  `;
  let text = '';
  for (const key of Object.keys(object)) {
    const value = object[key];
    if (value === undefined) continue;
    const name = keyText(key);
    text += text === '' ? lead : newLine;
    text += name.length > LONGEST_SIMPLE_KEY ? `? ${name}${newLine}` : name;
    text += (typeof value === 'object' && block(value, `:\n${inner}`, inner)) || `: ${leaf(value, inner)}`;
  }
  return text;
}

function list(items: readonly (Json | undefined)[], lead: string, indent: string): string {
  const inner = `${indent}  `;
  let text = '';
  for (const item of items) {
    text += text === '' ? `${lead}- ` : `\n${indent}- `;
    text += block(item ?? null, '', inner) || leaf(item ?? null, inner);
  }
  return text;
}

/** A scalar, or a map or list with nothing in it. */
function leaf(value: Json, indent: string): string {
  if (typeof value === 'string') return valueText(value, indent);
  if (typeof value === 'number') return numberText(value);
  if (typeof value !== 'object' || value === null) return String(value);
  return Array.isArray(value) ? '[]' : '{}';
}

function keyText(key: string): string {
  let text = keyTexts.get(key);
  if (text === undefined) {
    if (keyTexts.size >= MOST_REMEMBERED_KEYS) keyTexts.clear();
    keyTexts.set(key, (text = inlineText(key)));
  }
  return text;
}

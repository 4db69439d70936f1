import { flowValue, newDocument, styleOf, verbatim } from '../config/edit/render';
import { valueText } from '../values/yaml/scalar';
import { isObject, type Json, type JsonObject } from '../values/json';
import type { Raw, RawObject } from '../values/raw';

const WIDEST_LINE = 100;
const MOST_INLINE_KEYS = 4;
const STYLE = styleOf('', false);

/** Maps that people add lines to, so they stay in block style however short. */
const ALWAYS_BLOCK = new Set(['env', 'hosting', 'container', 'pod', 'healthCheck', 'spec', 'data', 'nodes']);

/** A new config file, laid out as a person would: small maps and lists on one line. */
export function configText(document: JsonObject): string {
  return newDocument(layOutEntries(document, 0));
}

function layOutEntries(map: JsonObject, indent: number): RawObject {
  return Object.fromEntries(
    Object.entries(map).map(([key, value]) => [key, value && layOut(value, key, indent)]),
  );
}

function layOut(value: Json, key: string, indent: number): Raw {
  if (typeof value === 'string' && !isOneLine(value))
    return verbatim(valueText(value, ' '.repeat(indent + 2)));
  if (value === null || typeof value !== 'object') return value;
  if (!ALWAYS_BLOCK.has(key) && isSmall(value, key)) {
    const line = flowValue(value, STYLE);
    if (indent + key.length + 2 + line.length <= WIDEST_LINE) return verbatim(line);
  }
  if (Array.isArray(value)) return value.map((item) => layOut(nameFirst(item), '', indent + 2));
  return layOutEntries(value, indent + 2);
}

/** kubectl and Kustomize sort keys, which buries the one that a reader of a long entry looks for. */
function nameFirst(item: Json): Json {
  const isBuried = isObject(item) && item.name !== undefined && !isSmall(item, '');
  return isBuried ? { name: item.name, ...item } : item;
}

function isSmall(value: Json[] | JsonObject, key: string): boolean {
  const members = Object.values(value).filter((member) => member !== undefined);
  if (members.every(isOneLine)) return Array.isArray(value) || members.length <= MOST_INLINE_KEYS;
  // `DB_PASSWORD: {secretKeyRef: {name: db, key: password}}`
  const [source] = members;
  const isEnvSource =
    key !== '' && members.length === 1 && Object.keys(value).every((name) => name.endsWith('Ref'));
  return isEnvSource && isObject(source) && Object.values(source).every(isOneLine);
}

function isOneLine(value: Json | undefined): boolean {
  return typeof value === 'string' ? !value.includes('\n') : value === null || typeof value !== 'object';
}

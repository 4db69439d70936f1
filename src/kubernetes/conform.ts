/**
 * Turns what users typed into JSON by Kubernetes' schema. It sees one layer at a time, so nothing is required, and
 * `null` and `$patch: delete` are kept for the merge. A value with a problem is left out of the result.
 */
import type { Problem } from '../base/diagnostics/finding';
import { isObject, type Json, type JsonObject } from '../base/values/json';
import { setOwn } from '../base/values/maps';
import { asBoolean, asNumber, asText, TypedScalar } from '../base/values/raw';
import { preferredTypeOf, typeOf } from './kinds';
import { keepsUnknownFields } from './newer-fields';
import { HERE, Report, type Rounding, type Step } from './report';
import { checkScalar, unknownField, wrongType } from './scalars';
import { CUSTOM_RESOURCE, structNamed, structOf, TEXT, type Shape, type Struct } from './schema';
import { encryptedStruct, isEncrypted } from './sops';

const ANY: Shape = { form: 'any' };

export function conformFragment(
  type: 'Container' | 'PodSpec' | 'Probe',
  raw: unknown,
  problems: Problem[],
): JsonObject {
  return conformStruct(structNamed(type), raw, new Report(problems)) ?? {};
}

/**
 * A whole object, by its apiVersion and kind. One of a custom kind keeps every field. With `roundings`, a fraction
 * of a byte or millicore is rounded up and listed there.
 */
export function conformObject(raw: unknown, problems: Problem[], roundings?: Rounding[]): JsonObject {
  const at = new Report(problems, roundings);
  const struct = structNamed(typeOfObject(raw, isObject(raw) && keepsUnknownFields(raw) ? undefined : at));
  return conformStruct(isObject(raw) && isEncrypted(raw) ? encryptedStruct(struct) : struct, raw, at) ?? {};
}

/** The schema type of an object in a layer. A later layer may name an object by its kind alone. */
export function typeOfObject(raw: unknown, at: Report = new Report()): string {
  const { apiVersion, kind } = isObject(raw) ? raw : ({} as JsonObject);
  if (typeof kind !== 'string') return CUSTOM_RESOURCE;
  return typeof apiVersion === 'string' ? typeOf(apiVersion, kind, at) : preferredTypeOf(kind);
}

/** A JSON merge patch for an object of that kind. */
export function conformPatch(kind: string, raw: unknown, problems: Problem[]): JsonObject {
  return conformStruct(structNamed(preferredTypeOf(kind)), raw, new Report(problems)) ?? {};
}

/** A map that has no schema, such as a chart's values. */
export function conformUntypedMap(raw: unknown, problems: Problem[]): JsonObject {
  return conformMap(ANY, raw, new Report(problems)) ?? {};
}

function conform(shape: Shape, raw: unknown, at: Report): Json | undefined {
  switch (shape.form) {
    case 'struct':
      return conformStruct(structOf(shape), raw, at);
    case 'map':
      return conformMap(shape.of, raw, at);
    case 'list':
      return conformList(shape.of, raw, at);
    case 'any':
    case 'jsonSchema':
      return conformFreely(shape, raw, at);
    case 'choice': {
      const text = checkScalar('string', asText(raw), at) as string | undefined;
      at.choice(HERE, text, shape.choices);
      return text !== undefined && shape.choices.includes(text) ? text : undefined;
    }
    case 'boolean':
      return checkScalar(shape.form, asBoolean(raw), at);
    case 'int32':
    case 'int64':
    case 'intOrString':
      return checkScalar(shape.form, asNumber(raw), at);
    default:
      return checkScalar(shape.form, asText(raw), at);
  }
}

function conformStruct(struct: Struct, raw: unknown, at: Report): JsonObject | undefined {
  if (!isObject(raw)) return wrongType('a map', raw, at);
  const result: JsonObject = {};
  for (const key in raw) {
    const shape = struct.fields.get(key);
    if (shape) conformEntry(keepsUnknownFields(raw) ? withAnyChoice(shape) : shape, raw, key, result, at);
    else if (key === '$patch' && raw[key] === 'delete') result[key] = 'delete';
    else if (key === '$patch')
      at.fail(key, '$patch can only be "delete".', 'To clear a field, set it to null.');
    else if (struct.open || keepsUnknownFields(raw)) conformEntry(ANY, raw, key, result, at);
    else if (raw[key] !== undefined) unknownField(struct, key, at);
  }
  return result;
}

function withAnyChoice(shape: Shape): Shape {
  if (shape.form === 'list') return { ...shape, of: withAnyChoice(shape.of) };
  return shape.form === 'choice' ? TEXT : shape;
}

function conformMap(shape: Shape, raw: unknown, at: Report): JsonObject | undefined {
  if (!isObject(raw)) return wrongType('a map', raw, at);
  const result: JsonObject = {};
  for (const key in raw) conformEntry(shape, raw, key, result, at);
  return result;
}

function conformEntry(shape: Shape, raw: JsonObject, key: string, result: JsonObject, at: Report): void {
  if (key === '__proto__') return at.failKey(key, 'The key "__proto__" cannot be kept.', 'Rename it.');
  const value = raw[key] == null ? raw[key] : conformAt(key, shape, raw[key], at);
  if (value !== undefined) setOwn(result, key, value);
}

function conformList(shape: Shape, raw: unknown, at: Report): Json[] | undefined {
  if (!Array.isArray(raw)) return wrongType('a list', raw, at);
  return raw.map((item, index) => conformAt(index, shape, item, at)).filter((item) => item !== undefined);
}

function conformAt(step: Step, shape: Shape, raw: unknown, at: Report): Json | undefined {
  at.path.push(step);
  const value = conform(shape, raw, at);
  at.path.pop();
  return value;
}

/** With no schema to say otherwise, a scalar means what YAML says it means. */
function conformFreely(shape: Shape, raw: unknown, at: Report): Json | undefined {
  if (Array.isArray(raw)) return conformList(shape, raw, at);
  if (isObject(raw)) return conformMap(shape, raw, at);
  const value = raw instanceof TypedScalar ? raw.value : raw;
  if (value === null || typeof value === 'string' || typeof value === 'boolean') return value;
  if (typeof value !== 'number') return wrongType('JSON', value, at);

  const text = asText(raw) as string;
  // The bounds in a CRD's schema are floating point to Kubernetes too.
  const approximate = shape.form === 'jsonSchema' || /^[-+]?[\d_]*(\.|e[-+]?\d)/i.test(text);
  if (Math.abs(value) <= Number.MAX_SAFE_INTEGER || (approximate && Number.isFinite(value))) return value;
  at.fail(
    HERE,
    `The number ${text} cannot be written exactly.`,
    'Quote it if it is text, or use one below 2^53.',
  );
  return undefined;
}

import { isObject, type JsonObject } from '../base/values/json';
import { HERE, type Report, type Step } from './report';
import { checkScalar, unknownField, wrongType } from './scalars';
import { structOf, TEXT, type Shape, type Struct } from './schema';
import { reportRepeat } from './repeated-items';

/** Checks a final object's types, field names, choices and required fields against Kubernetes' schema. */
export function checkStructure(struct: Struct, value: unknown, at: Report): void {
  if (!isObject(value)) return wrongType('a map', value, at);
  for (const key in value) {
    const shape = struct.fields.get(key);
    if (shape) checkField(key, value[key], at, shape);
    else if (key === '$patch') strayDelete(at);
    else if (!struct.open && value[key] !== undefined) unknownField(struct, key, at);
  }
  const { required } = struct;
  for (let index = 0; index < required.length; index++) {
    const key = required[index] as string;
    at.require(key, value[key]);
  }
}

/** Most values are valid text, and need no further check. */
function checkField(step: Step, value: unknown, at: Report, shape: Shape): void {
  if (shape !== TEXT || typeof value !== 'string') at.field(step, value, checkShape, shape);
}

function checkShape(value: unknown, at: Report, shape: Shape): void {
  switch (shape.form) {
    case 'struct':
      return checkStructure(structOf(shape), value, at);
    case 'map':
      if (!isObject(value)) return wrongType('a map', value, at);
      for (const key in value) checkField(key, value[key], at, shape.of);
      return;
    case 'list':
      return Array.isArray(value)
        ? checkList(value, at, shape.of, shape.keys)
        : wrongType('a list', value, at);
    case 'choice':
      return typeof value === 'string' ? at.choice(HERE, value, shape.choices) : wrongType('text', value, at);
    case 'any':
    case 'jsonSchema':
      return;
    default:
      checkScalar(shape.form, value, at);
  }
}

function checkList(list: readonly unknown[], at: Report, shape: Shape, keys: readonly string[]): void {
  const seen = keys.length > 0 && list.length > 1 ? new Set<unknown>() : undefined;
  for (let index = 0; index < list.length; index++) {
    const item = list[index];
    if (item == null) at.fail(index, `${at.nameOf(index)} is empty.`, 'Fill it in, or remove it.');
    checkField(index, item, at, shape);
    if (!seen || item == null) continue;
    const identity = isObject(item) ? identityOf(item, keys) : item;
    if (seen.has(identity)) reportRepeat(at, index, keys, String(identity));
    seen.add(identity);
  }
}

function identityOf(item: JsonObject, keys: readonly string[]): unknown {
  if (keys.length === 1) return item[keys[0] ?? ''] ?? '';
  return keys
    .map((key) => JSON.stringify(item[key] || (key === 'protocol' ? 'TCP' : '')).replaceAll('"', ''))
    .join(' ');
}

function strayDelete(at: Report): void {
  const hint = 'It removes an object, container, volume, mount or toleration that an earlier layer added.';
  at.failKey('$patch', '$patch has no meaning here.', hint, 'unknown-field');
}

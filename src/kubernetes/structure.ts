import { isObject } from '../values/json';
import { HERE, isBlank, type Report } from './report';
import { checkScalar, unknownField, wrongType } from './scalars';
import { structNamed, type Shape, type Struct } from './schema';

/** Checks a final object's types, field names, choices and required fields against Kubernetes' schema. */
export function checkStructure(struct: Struct, value: unknown, at: Report): void {
  if (!isObject(value)) return wrongType('a map', value, at);
  for (const key in value) {
    const shape = struct.fields.get(key);
    if (shape) at.field(key, value[key], checkShape, shape);
    else if (key === '$patch') strayDelete(at);
    else if (!struct.open && value[key] !== undefined) unknownField(struct, key, at);
  }
  for (const key of struct.required) if (isBlank(value[key])) at.require(key, value[key]);
}

function checkShape(value: unknown, at: Report, shape: Shape): void {
  switch (shape.form) {
    case 'struct':
      return checkStructure(structNamed(shape.name), value, at);
    case 'map':
      if (!isObject(value)) return wrongType('a map', value, at);
      for (const key in value) at.field(key, value[key], checkShape, shape.of);
      return;
    case 'list':
      if (!Array.isArray(value)) return wrongType('a list', value, at);
      for (let index = 0; index < value.length; index++) {
        if (value[index] == null)
          at.fail(index, `${at.nameOf(index)} is empty.`, 'Fill it in, or remove it.');
        at.field(index, value[index], checkShape, shape.of);
      }
      return;
    case 'choice':
      return typeof value === 'string' ? at.choice(HERE, value, shape.choices) : wrongType('text', value, at);
    case 'any':
    case 'jsonSchema':
      return;
    default:
      checkScalar(shape.form, value, at);
  }
}

function strayDelete(at: Report): void {
  const hint = 'It removes an object, container, volume, mount or toleration that an earlier layer added.';
  at.failKey('$patch', '$patch has no meaning here.', hint, 'unknown-field');
}

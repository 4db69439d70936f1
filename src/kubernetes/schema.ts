import type { Path } from '../base/diagnostics/location';
import { own } from '../base/values/json';
import { memoize } from '../base/values/memo';
import { TYPES } from './schema.generated';

export type ScalarForm =
  'string' | 'boolean' | 'int32' | 'int64' | 'intOrString' | 'quantity' | 'ratio' | 'bytes' | 'time';

/** What Kubernetes expects at one path of an object. */
export type Shape =
  | { readonly form: ScalarForm | 'any' | 'jsonSchema' }
  | { readonly form: 'choice'; readonly choices: readonly string[] }
  /** `keys` are the fields that identify an item of a list. */
  | { readonly form: 'list' | 'map'; readonly of: Shape; readonly keys: readonly string[] }
  | StructShape;

interface StructShape {
  readonly form: 'struct';
  readonly name: string;
  /** Kept by `structOf`, since every walk asks at every map. */
  struct?: Struct;
}

export interface Struct {
  readonly name: string;
  readonly fields: ReadonlyMap<string, Shape>;
  readonly required: readonly string[];
  /** Whether fields that are not listed are allowed. */
  readonly open: boolean;
}

/** The type of an object whose kind Kubernetes does not define. */
export const CUSTOM_RESOURCE = 'CustomResource';

/** The shape of most fields. All text fields share this object, so a walk can compare by identity. */
export const TEXT: Shape = { form: 'string' };

/** A type is decoded on first use, since a run needs few of them. */
export const structNamed = memoize(decodeStruct);

export function structOf(shape: StructShape): Struct {
  return (shape.struct ??= structNamed(shape.name));
}

/** Undefined for a path that the type does not have. */
export function shapeAt(type: string, path: Path): Shape | undefined {
  let shape: Shape | undefined = { form: 'struct', name: type };
  for (const step of path) {
    if (shape?.form === 'struct') {
      const { fields, open } = structNamed(shape.name);
      shape = fields.get(String(step)) ?? (open ? { form: 'any' } : undefined);
    } else if (shape?.form === 'list' || shape?.form === 'map') shape = shape.of;
    else if (shape?.form !== 'any' && shape?.form !== 'jsonSchema') return undefined;
  }
  return shape;
}

/**
 * Reads `name!:string; env:[name]EnvVar; labels:{}string; protocol:=TCP|UDP`. A `!` means required, and a list's
 * brackets hold the fields that identify an item, or `.` for the item itself.
 */
function decodeStruct(name: string): Struct {
  const fields: Record<string, Shape> = Object.create(null) as Record<string, Shape>;
  const required: string[] = [];
  for (const entry of (own(TYPES, name) ?? 'apiVersion:string; kind:string; metadata:ObjectMeta').split(
    '; ',
  )) {
    const [, field = '', mark, shape = ''] = /^(.+?)(!?):(.*)$/.exec(entry) ?? [];
    fields[field] = decodeShape(shape);
    if (mark) required.push(field);
  }
  // V8 interns a name that has been an object's key, and finds it in a Map faster than a slice of a text.
  return { name, fields: new Map(Object.entries(fields)), required, open: name === CUSTOM_RESOURCE };
}

const decodeShape = memoize((text): Shape => {
  if (text === TEXT.form) return TEXT;
  const [, keys, item] = /^\[(.*?)](.*)$/.exec(text) ?? [];
  if (item) return { form: 'list', of: decodeShape(item), keys: keys ? keys.split(',') : [] };
  if (text.startsWith('{}')) return { form: 'map', of: decodeShape(text.slice(2)), keys: [] };
  if (text.startsWith('=')) return { form: 'choice', choices: text.slice(1).split('|') };
  return Object.hasOwn(TYPES, text)
    ? { form: 'struct', name: text, struct: undefined }
    : { form: text as ScalarForm };
});

import { preferredTypeOf } from '../../../src/kubernetes/kinds';
import { structNamed, type Shape } from '../../../src/kubernetes/schema';
import { VALID_OBJECTS } from '../../support/kubernetes';

/** A small seeded generator (mulberry32), so that a case can be made again from its number. */
export class Dice {
  constructor(private state: number) {}

  below(bound: number): number {
    this.state = (this.state + 0x6d2b79f5) | 0;
    let bits = Math.imul(this.state ^ (this.state >>> 15), this.state | 1);
    bits ^= bits + Math.imul(bits ^ (bits >>> 7), bits | 61);
    return Math.floor((((bits ^ (bits >>> 14)) >>> 0) / 2 ** 32) * bound);
  }

  chance(percent: number): boolean {
    return this.below(100) < percent;
  }

  pick<T>(items: readonly T[]): T {
    return items[this.below(items.length)]!;
  }
}

const NUMBERS = [-1, 0, 0, 1, 1, 2, 5, 31, 53, 80, 101, 512, 601, 8080, 65535, 65536, 2 ** 31, 1.5];
const QUANTITIES = ['0', '1', '3', '100m', '1500m', '0.5', '3Mi', '64Mi', '4Gi', '1e9', '512MB', '-1', 2];
const PERCENTS = ['0%', '1%', '50%', '100%', '101%', '2.5%', '2', 'http'];
const TEXTS = [
  ...[
    '',
    'a',
    'web',
    'data',
    'Web',
    '1a',
    '80',
    'a.b',
    'a_b',
    'a b',
    'a-',
    'a--b',
    'a:b',
    'é',
    ' a',
    '*',
    '.',
    '..',
  ],
  ...[
    '/',
    '/a',
    'a/b',
    '../a',
    '/a/../b',
    '//',
    'example.com/a',
    '*.example.com',
    'a/b/c',
    '10.96.5.5',
    '10.0.0.0/24',
  ],
  ...[
    '::1',
    'None',
    'Always',
    'cpu',
    'memory',
    'linux',
    'windows',
    'In',
    'Exists',
    '0 3 * * *',
    '0 24 * * 7',
    'UTC',
  ],
  ...[16, 53, 63, 64, 254].map((length) => 'a'.repeat(length)),
];

/** Fields that a stock 1.34 server knows but drops, since their feature gates are off. */
const GATED =
  /^(Volume.image|\w+\.(fileKeyRef|restartPolicyRules|hostnameOverride|stopSignal|podCertificate|clusterTrustBundle|tolerance))$/;
/** Whether these are accepted depends on what else the cluster holds, or on its settings and address ranges. */
const STATEFUL =
  /^(ServiceSpec\.(clusterIPs|ipFamil\w+|healthCheckNodePort)|ServicePort\.nodePort|\w+\.(status|managedFields|privileged))$/;

interface Site {
  parent: any;
  key: string | number;
  shape?: Shape;
}

/** The values that each key has somewhere in the valid objects. */
const SEEN = new Map<string | number, unknown[]>();
for (const { parent, key } of sitesOf(VALID_OBJECTS)) SEEN.set(key, [...(SEEN.get(key) ?? []), parent[key]]);

export function shapeOfKind(kind: string): Shape {
  return { form: 'struct', name: preferredTypeOf(kind) };
}

/** Makes one small change somewhere inside `value`, and says what it did. */
export function mutate(value: any, dice: Dice, shape?: Shape): string {
  const sites = sitesOf(value, shape).filter(
    ({ parent, key }) => parent !== value || (key !== 'apiVersion' && key !== 'kind'),
  );
  const structs = [{ parent: [value], key: 0, shape }, ...sites].filter(
    (site) => site.shape?.form === 'struct' && isMap(site.parent[site.key]),
  );
  if (structs.length > 0 && (sites.length === 0 || dice.chance(40))) {
    const { parent, key, shape: struct } = dice.pick(structs);
    const [field, fieldShape] = dice.pick(fieldsOf((struct as { name: string }).name));
    parent[key][field] = invent(field, fieldShape, dice);
    return `set ${field} to ${JSON.stringify(parent[key][field])}`;
  }
  return sites.length > 0 ? change(dice.pick(sites), dice) : 'nothing';
}

function change({ parent, key, shape }: Site, dice: Dice): string {
  const old = parent[key];
  const roll = dice.below(100);
  if (roll < 20) {
    if (Array.isArray(parent)) parent.splice(key as number, 1);
    else Reflect.deleteProperty(parent, key);
    return `removed ${key}`;
  }
  if (roll < 50 && Array.isArray(parent)) {
    parent.push(structuredClone(old));
    return `repeated ${JSON.stringify(old)}`;
  }
  if (roll < 30 && (shape?.form === 'string' || shape?.form === 'quantity' || !shape)) {
    const renamed = dice.pick(TEXTS);
    Reflect.deleteProperty(parent, key);
    parent[renamed] = old;
    return `renamed ${key} to ${renamed}`;
  }
  if (roll >= 94) parent[key] = dice.pick([null, null, {}, [], true, 7, 'text']);
  else parent[key] = shape ? invent(key, shape, dice) : similarTo(old, dice);
  return `changed ${key} to ${JSON.stringify(parent[key])}`;
}

function similarTo(old: unknown, dice: Dice): unknown {
  if (typeof old === 'number') return dice.chance(80) ? dice.pick(NUMBERS) : dice.pick(PERCENTS);
  if (typeof old === 'boolean') return !old;
  if (typeof old !== 'string') return dice.pick([null, Array.isArray(old) ? [] : {}]);
  if (/^\d+%$/.test(old)) return dice.pick(PERCENTS);
  return dice.pick(/^\d+(m|[MG]i)$/.test(old) ? QUANTITIES : TEXTS);
}

function invent(key: string | number, shape: Shape, dice: Dice): unknown {
  const seen = typeof key === 'string' ? SEEN.get(key) : undefined;
  if (seen && dice.chance(35)) return structuredClone(dice.pick(seen));
  switch (shape.form) {
    case 'struct': {
      const { required } = structNamed(shape.name);
      const fields = fieldsOf(shape.name);
      const chosen = fields.filter(([name]) =>
        dice.chance(required.includes(name) ? 95 : 120 / (fields.length + 1)),
      );
      return Object.fromEntries(chosen.map(([name, field]) => [name, invent(name, field, dice)]));
    }
    case 'list':
      return Array.from({ length: dice.pick([0, 1, 1, 1, 2]) }, () => invent(0, shape.of, dice));
    case 'map': {
      const keys = shape.of.form === 'string' ? TEXTS : ['cpu', 'memory', 'storage', 'example.com/a', 'gpu'];
      return { [dice.pick(keys)]: invent(0, shape.of, dice) };
    }
    case 'choice':
      return dice.pick(dice.chance(90) ? shape.choices : ['', 'Other']);
    case 'boolean':
      return dice.chance(50);
    case 'int32':
    case 'int64':
      return dice.pick(NUMBERS);
    case 'intOrString':
      return dice.pick<unknown>(dice.chance(50) ? NUMBERS : PERCENTS);
    case 'quantity':
    case 'ratio':
      return dice.pick(QUANTITIES);
    case 'time':
      return dice.pick(['2025-01-31T12:00:00Z', '2025-02-30T12:00:00Z', 'today']);
    default:
      return dice.chance(35) ? 'web' : dice.pick(TEXTS);
  }
}

function fieldsOf(type: string): [string, Shape][] {
  return [...structNamed(type).fields].filter(
    ([name]) =>
      !GATED.test(`${type}.${name}`) &&
      !STATEFUL.test(`${type}.${name}`) &&
      !(isObjectType(type) && /^(kind|apiVersion)$/.test(name)),
  );
}

function isObjectType(type: string): boolean {
  return structNamed(type).fields.has('metadata');
}

function sitesOf(value: any, shape?: Shape): Site[] {
  if (typeof value !== 'object' || value === null) return [];
  return Object.keys(value).flatMap((name) => {
    const key = Array.isArray(value) ? Number(name) : name;
    const inner =
      shape?.form === 'struct' ? structNamed(shape.name).fields.get(name) : (shape as { of?: Shape })?.of;
    return [{ parent: value, key, shape: inner }, ...sitesOf(value[key], inner)];
  });
}

function isMap(value: unknown): boolean {
  return typeof value === 'object' && value !== null && !Array.isArray(value);
}

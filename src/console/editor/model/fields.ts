import type { Json, JsonObject } from '../../../values/json';
import { asMap, isMap, same, scalarOf, textOf, valueAt, type Keys } from './json';

/** How one control of the form reads from the config and writes to it. */
export interface Field<T = unknown> {
  readonly label: string;
  readonly keys: Keys;
  /** From what each layer says at `keys`, earliest first. Silent layers are left out. */
  read(said: readonly Json[]): T;
  /** The merge patch at `keys`, or undefined for no change. `before` is undefined if clusters differ. */
  write(after: T, before: T | undefined): Json | undefined;
  /** In a few words. Absent where no few words would do. */
  describe?(value: T): string;
  /** Carries an edit of `from` over to `onto`, which someone else saved meanwhile. By default the edit wins. */
  rebase?(edited: T, from: T, onto: T): T;
}

function text(label: string, path: string, toJson: (text: string) => Json = String): Field<string> {
  return {
    label,
    keys: path.split(' '),
    read: (said) => textOf(said.at(-1)),
    write(after, before = '') {
      const typed = after.trim();
      return typed === before.trim() ? undefined : typed === '' ? null : toJson(typed);
    },
    describe: (value) => value || 'none',
  };
}

/** Unlike an empty text box, picking "none" where clusters differ is a change. */
function choice(label: string, key: string, read: (written: string) => string): Field<string> {
  return {
    label,
    keys: ['hosting', key],
    read: (said) => read(textOf(said.at(-1))),
    write: (after, before) => (after === before ? undefined : after || null),
    describe: (value) => value || 'no constraint',
  };
}

function strategyOf(written: string): string {
  if (/^(rolling(update)?)?$/i.test(written)) return 'Rolling';
  return /^recreate$/i.test(written) ? 'Recreate' : written;
}

export interface Budget {
  readonly mode: 'none' | 'minAvailable' | 'maxUnavailable';
  readonly amount: string;
}

const NO_BUDGET: Budget = { mode: 'none', amount: '' };

const budget: Field<Budget> = {
  label: 'Disruption budget',
  keys: ['hosting', 'pdb'],
  read(said) {
    const modes = ['minAvailable', 'maxUnavailable'] as const;
    // Naming either field, even as null, drops what earlier layers set.
    const last = said.findLast((pdb) => modes.some((mode) => valueAt(pdb, [mode]) !== undefined));
    const mode = modes.find((mode) => valueAt(last, [mode]) != null);
    return mode ? { mode, amount: textOf(valueAt(last, [mode])) } : NO_BUDGET;
  },
  write({ mode, amount }, before) {
    if (mode === before?.mode && (mode === 'none' || amount.trim() === before.amount)) return undefined;
    return mode === 'none' ? null : { [mode]: scalarOf(amount.trim()) };
  },
  describe: ({ mode, amount }) => (mode === 'none' ? 'none' : `${mode} ${amount}`),
};

const spread: Field<string[]> = {
  label: 'Spread pods',
  keys: ['hosting', 'spread'],
  read: (said) => listOf(said.at(-1)).map((item) => textOf(item).toLowerCase()),
  write(after, before = []) {
    if (same(after.toSorted(), before.toSorted())) return undefined;
    return after.length > 0 ? after : null;
  },
  describe: (value) => value.join(', ') || 'none',
};

/** `all`, a list of names, or a selector; null where the file leaves it out. */
const clusters: Field<Json> = {
  label: 'Clusters',
  keys: ['clusters'],
  read: (said) => said.at(-1) ?? null,
  write: (after, before) => (same(after, before) ? undefined : after),
};

const ports: Field<JsonObject[]> = {
  label: 'Ports',
  keys: ['ports'],
  read: (said) => listOf(said.at(-1)).map(asMap),
  write(rows, before = []) {
    const after = rows.filter((row) => !same(row, {}));
    return same(after, before) ? undefined : after.length > 0 ? after : null;
  },
};

export type Variable = readonly [name: string, value: Json];

const env: Field<Variable[]> = {
  label: 'Environment',
  keys: ['env'],
  read(said) {
    const layers = said.slice(said.lastIndexOf(null) + 1);
    const merged = new Map(layers.flatMap((layer) => Object.entries(asMap(layer))));
    return [...merged].flatMap(([name, value]): Variable[] =>
      value == null ? [] : [[name, isMap(value) ? value : textOf(value)]],
    );
  },
  write(rows, before = []) {
    const old = new Map(before);
    const after = new Map(rows.filter(([name, value]) => name !== '' || value !== ''));
    const changes = [
      ...before.filter(([name]) => !after.has(name)).map(([name]) => [name, null]),
      ...[...after].filter(([name, value]) => !same(old.get(name), value)),
    ];
    return changes.length > 0 ? Object.fromEntries(changes) : undefined;
  },
  rebase(edited, from, onto) {
    const [old, theirs, mine] = [new Map(from), new Map(onto), new Map(edited)];
    const kept = edited.flatMap(([name, value]): Variable[] => {
      const newest = same(old.get(name), value) ? theirs.get(name) : value;
      return newest === undefined ? [] : [[name, newest]];
    });
    return [...kept, ...onto.filter(([name]) => !old.has(name) && !mine.has(name))];
  },
};

function listOf(value: Json | undefined): Json[] {
  return Array.isArray(value) ? value : [];
}

/** In the order in which a new file lists them. */
export const FIELDS = {
  name: text('Name', 'name'),
  slug: text('Slug', 'slug'),
  namespace: text('Namespace', 'namespace'),
  clusters,
  image: text('Image', 'image'),
  ports,
  env,
  cpu: text('CPU request', 'hosting cpu', scalarOf),
  memory: text('Memory request', 'hosting memory', scalarOf),
  cpuLimit: text('CPU limit', 'hosting limits cpu', scalarOf),
  memoryLimit: text('Memory limit', 'hosting limits memory', scalarOf),
  gpuLimit: text('NVIDIA GPUs', 'hosting limits nvidia.com/gpu', scalarOf),
  minReplicas: text('Min replicas', 'hosting minReplicas', scalarOf),
  maxReplicas: text('Max replicas', 'hosting maxReplicas', scalarOf),
  targetCpu: text('CPU target (%)', 'hosting targetCpuUtilization', scalarOf),
  nodePool: choice('Node pool', 'nodePool', String),
  strategy: choice('Deploy strategy', 'deployStrategy', strategyOf),
  maxSurge: text('Max surge', 'hosting maxSurge', scalarOf),
  maxUnavailable: text('Max unavailable', 'hosting maxUnavailable', scalarOf),
  budget,
  spread,
};

export const ALL_FIELDS: readonly Field[] = Object.values(FIELDS);

/** The fields of a layer that no control shows, such as `healthCheck` and `hosting.autoscaler`. */
export function unshownFields(layer: JsonObject, above: Keys = []): string[] {
  return Object.entries(layer).flatMap(([key, value]) => {
    const keys = [...above, key];
    if (above.length === 0 && /^(kind$|overrides$|x-)/.test(key)) return [];
    const field = ALL_FIELDS.find((field) => same(field.keys.slice(0, keys.length), keys));
    if (!field) return [keys.join('.')];
    return field.keys.length > keys.length ? unshownFields(asMap(value), keys) : [];
  });
}

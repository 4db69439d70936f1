import type { Json, JsonObject } from '../../../../base/values/json';
import { choice, names, text, type Field } from './field';
import { asMap, listOf, same, scalarOf, textOf, valueAt, type Keys } from './json';
import { mergeSets, mergeWhole } from './merge';
import { env, ports, storage } from './row-fields';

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
  read(merged) {
    const mode = (['minAvailable', 'maxUnavailable'] as const).find(
      (mode) => valueAt(merged, [mode]) != null,
    );
    return mode ? { mode, amount: textOf(valueAt(merged, [mode])) } : NO_BUDGET;
  },
  write({ mode, amount }, before) {
    if (mode === before?.mode && (mode === 'none' || amount.trim() === before.amount)) return undefined;
    return mode === 'none' ? null : { [mode]: scalarOf(amount.trim()) };
  },
  describe: ({ mode, amount }) => (mode === 'none' ? 'none' : `${mode} ${amount}`),
};

const ON_SOME = ' on some clusters';

/** How the value of `spread` holds an entry that not every cluster has. */
export function onSome(entry: string): string {
  return entry + ON_SOME;
}

const spread: Field<string[]> = {
  ...names('Spread pods', 'hosting spread'),
  // The case of a variable's name counts.
  read: (merged) => listOf(merged).map((item) => textOf(item).replace(/^\w+$/, (word) => word.toLowerCase())),
  wholeList: {
    union: (lists) =>
      [...new Set(lists.flat())].map((entry) =>
        lists.every((list) => list.includes(entry)) ? entry : onSome(entry),
      ),
    narrow: ({ mine, theirs }) => [
      ...new Set([
        ...theirs.filter((entry) => mine.includes(entry) || mine.includes(onSome(entry))),
        ...mine.filter((entry) => !entry.endsWith(ON_SOME)),
      ]),
    ],
  },
  write(after, before) {
    if (same(after.toSorted(), before?.toSorted())) return undefined;
    return after.length > 0 ? after : null;
  },
};

/** `all`, a list of names, or a selector; null where the file leaves it out. */
const clusters: Field<Json> = {
  label: 'Clusters',
  keys: ['clusters'],
  ofDocument: true,
  read: (merged) => merged ?? null,
  write: (after, before) => (same(after, before) ? undefined : after),
  merge({ base, mine, theirs }) {
    if (Array.isArray(base) && Array.isArray(mine) && Array.isArray(theirs)) {
      return { value: mergeSets({ base, mine, theirs }).value, clashes: [] };
    }
    return mergeWhole({ base, mine, theirs }, (value) => listOf(value).join(', ') || textOf(value) || 'none');
  },
};

const DEFAULT_WORKLOAD = 'Deployment';

/** The file may spell a kind in any case. */
function kindOf(written: string): string {
  return (
    written.toLowerCase().replace(/^.|(set|job)$/g, (word) => word.charAt(0).toUpperCase() + word.slice(1)) ||
    DEFAULT_WORKLOAD
  );
}

const workload: Field<string> = {
  ...choice('Kind', 'workload', kindOf),
  ofDocument: true,
  write: (after, before) => (after === before ? undefined : after === DEFAULT_WORKLOAD ? null : after),
};

/** In the order in which a new file lists them. */
export const FIELDS = {
  name: { ...text('Name', 'name'), ofDocument: true },
  slug: { ...text('Slug', 'slug'), ofDocument: true },
  namespace: text('Namespace', 'namespace'),
  clusters,
  use: { ...names('Profiles', 'use'), ofDocument: true },
  workload,
  image: text('Image', 'image'),
  schedule: text('Schedule', 'schedule'),
  timeZone: text('Time zone', 'timeZone'),
  ports,
  env,
  storage,
  cpu: text('CPU request', 'hosting cpu', scalarOf),
  memory: text('Memory request', 'hosting memory', scalarOf),
  cpuLimit: text('CPU limit', 'hosting limits cpu', scalarOf),
  memoryLimit: text('Memory limit', 'hosting limits memory', scalarOf),
  gpuLimit: text('NVIDIA GPUs', 'hosting limits nvidia.com/gpu', scalarOf),
  minReplicas: text('Min replicas', 'hosting minReplicas', scalarOf),
  maxReplicas: text('Max replicas', 'hosting maxReplicas', scalarOf),
  targetCpu: text('CPU target (%)', 'hosting targetCpuUtilization', scalarOf),
  nodePool: choice('Node pool', 'hosting nodePool', String),
  strategy: choice('Deploy strategy', 'hosting deployStrategy', strategyOf),
  maxSurge: text('Max surge', 'hosting maxSurge', scalarOf),
  maxUnavailable: text('Max unavailable', 'hosting maxUnavailable', scalarOf),
  budget,
  spread,
};

export const ALL_FIELDS: readonly Field[] = Object.values(FIELDS);

/** The fields of a layer that no control shows, such as `healthCheck` and `hosting.autoscaler`. */
export function unshownFields(
  layer: JsonObject,
  fields: readonly Field[] = ALL_FIELDS,
  above: Keys = [],
): string[] {
  return Object.entries(layer).flatMap(([key, value]) => {
    const keys = [...above, key];
    if (above.length === 0 && /^(kind$|overrides$|workers$|jobs$|x-)/.test(key)) return [];
    const field = fields.find((field) => same(field.keys.slice(0, keys.length), keys));
    if (!field) return [keys.join('.')];
    return field.keys.length > keys.length ? unshownFields(asMap(value), fields, keys) : [];
  });
}

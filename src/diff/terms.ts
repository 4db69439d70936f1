import { CHECKSUM_ANNOTATION, FILES_VOLUME } from '../constructs/objects/files';
import { getIn, isObject, type Json } from '../values/json';
import { isWithin, type Difference } from '../kubernetes/updates/compare';
import type { ObjectDiff } from './objects';
import { groupKindOf } from '../values/object';
import { podSpecOf, type Hosted, type HostingDiff } from './workloads';

/** A field of an object, the Resource field that sets it, and that field's default. */
type Term = readonly [field: string, configField: string, fallback?: Json];

const POD = 'spec.template.spec';
const LABELS: Term = ['metadata.labels', 'labels'];
const SELECTOR: Term = ['spec.selector.matchLabels', 'selector'];

/** The first term that fits is used. */
const TERMS: Readonly<Record<string, readonly Term[]>> = {
  'apps/Deployment': [
    LABELS,
    SELECTOR,
    ['metadata.annotations', 'annotations'],
    ['spec.strategy.type', 'deployStrategy', 'Rolling'],
    ['spec.strategy.rollingUpdate.maxSurge', 'maxSurge', '25%'],
    ['spec.strategy.rollingUpdate.maxUnavailable', 'maxUnavailable', '25%'],
    ['spec.template.metadata.labels', 'podLabels'],
    ['spec.template.metadata.annotations', 'podAnnotations'],
    [POD, 'pod'],
  ],
  '/Service': [
    LABELS,
    ['spec.selector', 'selector'],
    ['spec.type', 'service', 'ClusterIP'],
    ['spec', 'service'],
  ],
  'policy/PodDisruptionBudget': [LABELS, SELECTOR, ['spec', 'pdb']],
  'autoscaling/HorizontalPodAutoscaler': [
    LABELS,
    ['spec.metrics[0].resource.target.averageUtilization', 'targetCpuUtilization'],
  ],
  'networking.k8s.io/Ingress': [
    LABELS,
    ['metadata.annotations', 'ingress.annotations'],
    ['spec.ingressClassName', 'ingress.className'],
    ['spec.rules[0].host', 'ingress.host'],
    ['spec.rules[0].http.paths[0].path', 'ingress.path'],
    ['spec.rules[0].http.paths[0].backend.service.port.number', 'ingress.port'],
    ['spec.tls[0].secretName', 'ingress.tlsSecret'],
    ['spec', 'ingress'],
  ],
};

/** Relative to the resource's own container. */
const CONTAINER_TERMS: readonly Term[] = [
  ...['image', 'command', 'args', 'env', 'ports'].map((field): Term => [`.${field}`, field]),
  ['.resources.requests.cpu', 'cpu'],
  ['.resources.requests.memory', 'memory'],
  ['.resources.limits', 'limits'],
  ...['readiness', 'liveness', 'startup'].map((probe): Term => [`.${probe}Probe`, `healthCheck.${probe}`]),
  ['', 'container'],
];

const COUNTS = ['spec.replicas', 'spec.minReplicas', 'spec.maxReplicas'];
const PLACEMENT = [`${POD}.nodeSelector`, `${POD}.tolerations`];

/** Whether Berth made this object from a Resource's own fields, rather than from its `objects`. */
export function isGeneratedObject({ source, object }: ObjectDiff): boolean {
  return source.kind === 'resource' && object.metadata.name === source.name && groupKindOf(object) in TERMS;
}

/** Restates differences of a generated object as the Resource fields that cause them. Replica counts are left out. */
export function inConfigTerms(
  diff: ObjectDiff,
  differences: readonly Difference[],
  hosting?: HostingDiff,
): Difference[] {
  const { object } = diff;
  const container = `${POD}.containers[${getIn(podSpecOf(object), ['containers', 0, 'name'])}]`;
  const terms = [
    ...CONTAINER_TERMS.map(([field, configField]): Term => [container + field, configField]),
    ...(TERMS[groupKindOf(object)] ?? []),
  ];
  const switchesStrategy = differences.some(({ field }) => field === 'spec.strategy.type');
  return differences.flatMap((difference) => {
    if (COUNTS.includes(difference.field)) return [];
    if (switchesStrategy && isWithin(difference, 'spec.strategy.rollingUpdate')) return [];
    const term = terms.find(([field]) => isWithin(difference, field));
    const renamed = term
      ? rename(difference, term)
      : { ...difference, field: `${object.kind} ${difference.field}` };
    return asOneField(diff, difference, hosting) ?? flattenEnv(renamed);
  });
}

/** The Resource fields that a generated object's coming or going stands for, if there are any. */
export function presenceOf({ object, after }: ObjectDiff): Difference[] | undefined {
  const side = after ? 'after' : 'before';
  switch (object.kind) {
    case 'Service':
    case 'Ingress':
      return [{ field: object.kind.toLowerCase(), [side]: {} }];
    case 'PodDisruptionBudget':
      return [{ field: 'pdb', [side]: budgetOf(object.spec) }];
    case 'HorizontalPodAutoscaler':
      return []; // The workload's counts tell of it.
    default:
      return undefined;
  }
}

/** The change of a workload's replica counts, which lie in two objects. */
export function countDifferences({ before, after }: HostingDiff): Difference[] {
  if (!before || !after) return [];
  const isExternal = (hosted: Hosted): boolean => hosted.minReplicas === undefined;
  if (isExternal(before) !== isExternal(after)) {
    return isExternal(after)
      ? [{ field: 'autoscaler', after: 'external' }]
      : [{ field: 'autoscaler', before: 'external' }, ...counts({ pool: null }, after)];
  }
  return counts(before, after);
}

function counts(before: Hosted, after: Hosted): Difference[] {
  return (['minReplicas', 'maxReplicas'] as const)
    .filter((field) => before[field] !== after[field])
    .map((field) => ({ field, before: before[field], after: after[field] }));
}

/** For a Resource field that sets several fields of an object, or one in another form. */
function asOneField(diff: ObjectDiff, difference: Difference, hosting?: HostingDiff): Difference | undefined {
  const [from, to] = [hosting?.before?.pool, hosting?.after?.pool];
  if (from !== to && PLACEMENT.some((field) => isWithin(difference, field))) {
    return { field: 'nodePool', before: from ?? '(none)', after: to ?? '(none)' };
  }
  if (isOfFiles(difference)) return { field: 'files', before: {}, after: {} };
  if (difference.field === 'spec.clusterIP' && [difference.before, difference.after].includes('None')) {
    const [before, after] = [diff.before, diff.after].map((service) =>
      getIn(service, ['spec', 'clusterIP']) === 'None'
        ? 'Headless'
        : (getIn(service, ['spec', 'type']) ?? 'ClusterIP'),
    );
    return { field: 'service', before, after };
  }
  if (isWithin(difference, `${POD}.topologySpreadConstraints`)) {
    const [before, after] = [diff.before, diff.after].map((workload) => spreadOf(podSpecOf(workload)));
    if (before !== after) return { field: 'spread', before, after };
  }
  return undefined;
}

function isOfFiles({ field, before, after }: Difference): boolean {
  return field.includes(CHECKSUM_ANNOTATION) || getIn(before ?? after, ['name']) === FILES_VOLUME;
}

function rename(difference: Difference, [field, configField, fallback]: Term): Difference {
  const { before = fallback, after = fallback } = difference;
  return { ...difference, field: configField + difference.field.slice(field.length), before, after };
}

/** `env[NAME].value` is `env.NAME` in the config. */
function flattenEnv(difference: Difference): Difference {
  const [, name, rest] = /^env\[([^\]]+)\](?:\.valueFrom|\.value)?(.*)$/.exec(difference.field) ?? [];
  if (name === undefined) return difference;
  const valueOf = (entry: Json | undefined): Json | undefined =>
    isObject(entry) && entry.name === name ? (entry.valueFrom ?? entry.value ?? '') : entry;
  return {
    field: `env.${name}${rest}`,
    before: valueOf(difference.before),
    after: valueOf(difference.after),
  };
}

function spreadOf(podSpec: Json | undefined): string | undefined {
  const constraints = getIn(podSpec, ['topologySpreadConstraints']);
  if (!Array.isArray(constraints)) return undefined;
  const domains = constraints.map((each) => String(getIn(each, ['topologyKey'])).replace(/.*\//, ''));
  return domains.map((domain) => (domain === 'hostname' ? 'node' : domain)).join(',');
}

function budgetOf(spec: Json | undefined): string {
  const field = getIn(spec, ['minAvailable']) === undefined ? 'maxUnavailable' : 'minAvailable';
  return `${field}=${getIn(spec, [field])}`;
}

import { count, listOf, quote } from '../diagnostics/words';
import { getIn } from '../values/json';
import { isKind, groupKindOf, type KubeObject } from '../values/object';
import { groupBy } from '../values/group';
import type { ObjectDiff } from './objects';
import { handoverSteps, recreateSteps } from './remedies';
import type { Hazard, HazardCode } from './types';
import { countIn, type Side } from './workloads';

type Warning = Pick<Hazard, 'message' | 'hint'>;

/** `sharingSelector` gives the objects of the changed files that select, or selected, the same pods as an object. */
type Rule = (
  diff: ObjectDiff,
  sharingSelector: (object: KubeObject, side: Side) => readonly ObjectDiff[],
) => Warning | undefined;

const BUDGET = 'policy/PodDisruptionBudget';
const SCALABLE = ['apps/Deployment', 'apps/StatefulSet'];

/** What goes with an object of each type. */
const LOSSES = new Map([
  ...[...SCALABLE, 'apps/DaemonSet'].map((type): [string, string] => [type, 'its pods']),
  ['batch/CronJob', 'its jobs'],
  ['/PersistentVolumeClaim', 'its data'],
  ['/Namespace', 'all that is in it'],
  ['apiextensions.k8s.io/CustomResourceDefinition', 'every object of its kind'],
]);

const RULES: Readonly<Record<HazardCode, Rule>> = {
  'resource-removed': ({ action, object }) => {
    const loss = LOSSES.get(groupKindOf(object));
    if (action !== 'delete' || loss === undefined) return undefined;
    return {
      message: `${titleOf(object)} is deleted, with ${loss}.`,
      hint: 'Check that nothing still uses it. A new name or namespace deletes the old object without waiting for the new one: to avoid a gap, add the new one in an earlier change.',
    };
  },

  'immutable-field': ({ object, refusedFields }) => {
    if (refusedFields.length === 0) return undefined;
    return {
      message: `The API server will refuse the change to ${listOf(refusedFields)} of ${titleOf(object)}, and the sync will fail.`,
      hint: isKind(object, '', 'PersistentVolumeClaim')
        ? 'Keep the old value, or add a claim with a new name and copy the data to it.'
        : 'Keep the old value, give the object a new name, or delete the live object just before the sync so that it is made again.',
    };
  },

  'scaled-to-zero': ({ object, before, after }) => {
    if (!before || !isScalable(object) || !isStopped(after) || isStopped(before)) return undefined;
    return {
      message: `${titleOf(object)} is scaled to 0: all its pods stop.`,
      hint: 'Check that nothing still calls it. Raise minReplicas to start it again.',
    };
  },

  'recreate-downtime': ({ object, before, after, restartCauses }) => {
    if (!before || !isRecreate(after) || isStopped(after)) return undefined;
    const stopsNow = restartCauses.length > 0 && !isStopped(before);
    const outage = 'stops every pod before it starts a new one, whatever its disruption budget says';
    const plan =
      'Merge when it may be down for as long as a pod takes to start, or use deployStrategy Rolling.';
    if (isRecreate(before)) {
      return stopsNow
        ? { message: `${titleOf(object)} uses Recreate: this rollout ${outage}.`, hint: plan }
        : undefined;
    }
    return {
      message: `${titleOf(object)} switches to Recreate: ${stopsNow ? 'this and ' : ''}each later rollout ${outage}.`,
      hint: `${stopsNow ? `${plan}\n` : ''}${recreateSteps(object)}`,
    };
  },

  'autoscaler-handover': ({ object, before, after }) => {
    const replicas = countIn(before, 'replicas') ?? 0;
    if (!after || !isScalable(object) || replicas <= 1 || countIn(after, 'replicas') !== undefined)
      return undefined;
    return {
      message: `${titleOf(object)} hands its replica count to an autoscaler. The sync drops it from ${count(replicas, 'pod')} to 1, until the autoscaler raises it to its own minimum.`,
      hint: handoverSteps(object, replicas),
    };
  },

  'pdb-removed': ({ action, object }, sharingSelector) => {
    if (action !== 'delete' || groupKindOf(object) !== BUDGET) return undefined;
    if (sharingSelector(object, 'after').some((other) => groupKindOf(other.object) === BUDGET))
      return undefined;
    const guarded = sharingSelector(object, 'before').filter((other) => isScalable(other.object));
    if (guarded.length > 0 && guarded.every(({ action, after }) => action === 'delete' || isStopped(after))) {
      return undefined;
    }
    return {
      message: `${titleOf(object)} is deleted: a node drain may then evict all its pods at once.`,
      hint: 'If the budget was blocking drains, keep one that allows an eviction, such as maxUnavailable 1.',
    };
  },
};

/** The hazards among one cluster's objects, gravest kind first. */
export function hazardsIn(cluster: string, diffs: readonly ObjectDiff[]): Hazard[] {
  const bySelector = {
    before: groupBy(diffs, ({ before }) => selectorKey(before)),
    after: groupBy(diffs, ({ after }) => selectorKey(after)),
  };
  return Object.entries(RULES).flatMap(([code, rule]) =>
    diffs.flatMap((diff) => {
      const warning = rule(diff, (object, side) => bySelector[side].get(selectorKey(object)) ?? []);
      const { namespace = null, name } = diff.object.metadata;
      return warning ? [{ code: code as HazardCode, cluster, namespace, name, ...warning }] : [];
    }),
  );
}

function titleOf({ kind, metadata }: KubeObject): string {
  return `${kind} ${quote(metadata.name)}`;
}

function selectorKey(object: KubeObject | undefined): string {
  const part = (field: string): unknown => getIn(object, ['spec', 'selector', field]) ?? [];
  const labels = Object.entries(part('matchLabels') as object).sort();
  return JSON.stringify([object?.metadata.namespace, labels, part('matchExpressions')]);
}

function isScalable(object: KubeObject): boolean {
  return SCALABLE.includes(groupKindOf(object));
}

function isStopped(workload: KubeObject | undefined): boolean {
  return countIn(workload, 'replicas') === 0;
}

function isRecreate(object: KubeObject | undefined): boolean {
  if (!object || !isKind(object, 'apps', 'Deployment')) return false;
  return getIn(object, ['spec', 'strategy', 'type']) === 'Recreate';
}

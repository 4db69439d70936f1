import type { ObjectDiff, WorkloadDiff } from '../../analysis/diff/cluster-diff';
import type { Edit } from '../../analysis/diff/wording';
import { hookOf } from '../../analysis/snapshot/sync';
import type { Workload } from '../../analysis/snapshot/workload';
import { groupBy } from '../../base/values/collections';
import { getIn, mergePatch, type Json } from '../../base/values/json';
import type { KubeObject } from '../../base/values/object';
import { componentIdOf, componentPathOf } from '../../inputs/stored/component-labels';
import { differencesBetween } from '../../kubernetes/updates/compare';
import { inConfigTerms } from './config-terms';
import { asTold } from './components';
import { countDifferences } from './counts';

/**
 * The edits for a Resource's workload, worker or job that is added or removed. Changing `workload` or a job's pod
 * deletes one object and creates another, which is one edit to the user. `siblings` are the objects of the same
 * Resource.
 */
export function replacementEdits(diff: ObjectDiff, siblings: readonly ObjectDiff[]): Edit[] | undefined {
  if (!diff.workload || (diff.before && diff.after)) return undefined;
  const id = componentIdOf(diff.object);
  const other = siblings.find(
    (each) =>
      each.isGenerated &&
      each.workload &&
      componentPathOf(each.object) === componentPathOf(diff.object) &&
      (diff.after ? !each.after : !each.before),
  );
  const runsNow = diff.object.kind === 'Job' && !hookOf(diff.object);
  if (!other) {
    const added = runsNow ? 'added, and runs now' : 'added';
    return id && [{ path: [id.group, id.key], outcome: diff.after ? added : 'removed' }];
  }
  const { after, pool } = diff.workload;
  const before = other.workload?.before;
  if (!after || !before) return [];

  const workload = { before, after, pool: { before: other.workload?.pool.before, after: pool.after } };
  const paired = { ...diff, before: before.object, workload };
  const isSameKind = before.kind === after.kind;
  const earlier = isSameKind
    ? { ...before.object, metadata: after.object.metadata }
    : withPodOf(before, after);
  const fields = [
    ...inConfigTerms(paired, differencesBetween(earlier, after.object, diff.secrets)),
    ...countDifferences(workload),
  ];
  const renamed = after.object.kind === 'Job' ? 'runs again' : `renamed from ${before.name} to ${after.name}`;
  const converted = `${before.kind.kind} → ${after.kind.kind}${runsNow ? ', and runs now' : ''}`;
  const outcome = isSameKind && id ? renamed : converted;
  return [{ path: id ? [id.group, id.key] : ['workload'], outcome }, ...asTold(diff, fields, siblings)];
}

/** The edits that replace a running workload with another: a change of kind, or a worker's new name. */
export function replacedWorkloads(diffs: readonly ObjectDiff[]): Edit[] {
  const stops = ({ before, after }: WorkloadDiff): boolean =>
    !after && before !== undefined && !before.isStopped && before.kind.pods !== 'run-to-completion';
  const workloads = diffs.filter((diff) => diff.isGenerated && diff.workload);
  return [...groupBy(workloads, ({ object }) => componentPathOf(object) ?? '').values()].flatMap((group) => {
    const versions = group.flatMap(({ workload }) => workload ?? []);
    const id = componentIdOf(group[0].object);
    const isReplaced = versions.some(stops) && versions.some(({ before }) => !before);
    return isReplaced ? { path: id ? [id.group, id.key] : ['workload'] } : [];
  });
}

/** The later workload with the earlier one's pod template, since two kinds share nothing else that can be compared. */
function withPodOf(earlier: Workload, later: Workload): KubeObject {
  const atTemplate = (value: Json): Json =>
    later.pod.path.reduceRight<Json>((inner, step) => ({ [step]: inner }), value);
  const { restartPolicy = null } = later.pod.spec;
  const template = mergePatch(getIn(earlier.object, earlier.pod.path), { spec: { restartPolicy } });
  return mergePatch(mergePatch(later.object, atTemplate(null)), atTemplate(template)) as KubeObject;
}

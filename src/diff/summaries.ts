import { compareText } from '../diagnostics/words';
import { describeDifference, type Difference } from '../kubernetes/updates/compare';
import { groupBy } from '../values/group';
import { notesOn } from './notes';
import type { ObjectDiff } from './objects';
import { tableDifferences } from './routes';
import { countDifferences, inConfigTerms, isGeneratedObject, presenceOf } from './terms';
import type { Summary } from './types';
import type { HostingDiff } from './workloads';
import { yamlDiff } from './yaml-diff';

type Hostings = ReadonlyMap<ObjectDiff, HostingDiff>;

const FATES = { create: 'created', delete: 'deleted', keep: 'leaves Git, kept in the cluster' };

/** One summary for each distinct change to a resource, bundle or table; deletions first, then restarts. */
export function summarize(diffs: readonly ObjectDiff[], hostings: Hostings): Summary[] {
  const drafts = [...groupBy(diffs, ({ source }) => source.path).values()].flatMap((file) => {
    const changed = file.filter((diff) => diff.action !== 'none');
    if (changed.length === 0) return [];
    const { kind, namespace, name, cluster } = file[0].source;
    const action = actionOf(file);
    const description = {
      action,
      edits: unique(file.flatMap((diff) => editsOf(diff, action, hostings.get(diff)))),
      restartReasons: unique(changed.flatMap((diff) => restartReasonsOf(diff, hostings.get(diff)))),
      notes: changed.flatMap(notesOn),
    };
    const yaml = changed.map(yamlDiff).filter(Boolean).join('\n');
    const substance = substanceOf(changed, kind, action, yaml);
    return [{ subject: { kind, namespace, name }, description, cluster, yaml, substance }];
  });
  const alike = groupBy(drafts, ({ subject, description, substance }) =>
    JSON.stringify([subject, description, substance]),
  );
  return [...alike.values()]
    .map((group) => ({
      ...group[0].subject,
      clusters: group.map((draft) => draft.cluster),
      ...group[0].description,
      yamlDiff: group[0].yaml,
    }))
    .sort(
      (a, b) =>
        urgencyOf(b) - urgencyOf(a) ||
        compareText(a.namespace ?? '', b.namespace ?? '') ||
        compareText(a.name, b.name),
    );
}

/** Edits abridge long values, so for two changes to be the same this must agree too. */
function substanceOf(
  changed: readonly ObjectDiff[],
  kind: Summary['kind'],
  action: Summary['action'],
  yaml: string,
): unknown {
  // What leaves is gone alike, however it was set up on each cluster.
  if (action === 'delete' || action === 'keep') return undefined;
  // A table's lines hold each cluster's labels.
  return kind === 'routing' && action === 'update' ? changed.map(tableDifferences) : yaml.match(/^[-+].*/gm);
}

function actionOf(file: readonly ObjectDiff[]): Summary['action'] {
  if (file.every((diff) => diff.action === 'create')) return 'create';
  if (file.every((diff) => diff.action === 'keep')) return 'keep';
  return file.every((diff) => !diff.after) ? 'delete' : 'update';
}

function editsOf(diff: ObjectDiff, fileAction: Summary['action'], hosting?: HostingDiff): string[] {
  const { action, object, source } = diff;
  if (fileAction === 'update' && isGeneratedObject(diff)) {
    const counts = hosting ? countDifferences(hosting) : [];
    const fields =
      diff.before && diff.after ? inConfigTerms(diff, diff.differences, hosting) : presenceOf(diff);
    if (fields) return [...fields, ...counts].map(describeDifference);
  }
  if (action === 'none') return [];
  if (action !== 'update') return [`${object.kind} ${object.metadata.name}: ${FATES[action]}`];
  const ofTable = source.kind === 'routing' ? tableDifferences(diff) : [];
  return (ofTable.length > 0 ? ofTable : inObjectTerms(diff, diff.differences)).map(describeDifference);
}

function restartReasonsOf(diff: ObjectDiff, hosting?: HostingDiff): string[] {
  const terms = isGeneratedObject(diff) ? inConfigTerms : inObjectTerms;
  return terms(diff, diff.restartCauses, hosting).map((difference) => difference.field);
}

function inObjectTerms({ object }: ObjectDiff, differences: readonly Difference[]): Difference[] {
  return differences.map((each) => ({
    ...each,
    field: `${object.kind} ${object.metadata.name} ${each.field}`,
  }));
}

function urgencyOf({ action, restartReasons }: Summary): number {
  return action === 'delete' ? 2 : Math.min(1, restartReasons.length);
}

function unique(lines: readonly string[]): string[] {
  return [...new Set(lines)];
}

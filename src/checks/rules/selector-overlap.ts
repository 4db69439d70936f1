import type { ManifestFile } from '../../constructs/manifest-file';
import { formatLocation, type SourceLocation } from '../../diagnostics/location';
import { quote } from '../../diagnostics/words';
import { describeSelector } from '../../values/selector';
import { mapOf } from '../fields';
import type { Item } from '../inventory';
import { locationToEdit } from '../locations';
import { selectorKey, readLabelSelector } from '../pod-selector';
import type { Budget, ClusterView, Report, Rule } from '../view';
import { nameOf } from '../wording';
import type { Workload } from '../workloads';

const SELECTOR = ['spec', 'selector'];

export const selectorOverlap: Rule = (view, report) => {
  const blamed = deploymentsWithOneSelector(view, report);
  // A resource's budget has the resource's selector, so the overlap of its budget is the same mistake.
  budgetsOnOnePod(
    view.budgets.filter(({ manifestFile }) => !blamed.has(manifestFile)),
    report,
  );
};

function deploymentsWithOneSelector({ inventory }: ClusterView, report: Report): Set<ManifestFile> {
  const locationOf = (item: Item): SourceLocation => locationToEdit(item, SELECTOR, ['selector']);
  const owners = new Map<string, Item>();
  const blamed = new Set<ManifestFile>();
  for (const item of inventory.ofKind('apps', 'Deployment')) {
    const selector = readLabelSelector(mapOf(item.object.spec).selector);
    if (!selector) continue;
    const key = `${item.object.metadata.namespace} ${selectorKey(selector)}`;
    const owner = owners.get(key);
    if (!owner) {
      owners.set(key, item);
      continue;
    }
    // The default selector comes from the name, so a written one is the likelier mistake.
    const [kept, extra] =
      item.manifestFile.resource && !item.manifestFile.resource.spec.selector ? [item, owner] : [owner, item];
    blamed.add(extra.manifestFile);
    report({
      code: 'selector-overlap',
      location: locationOf(extra),
      message:
        `${nameOf(extra)} and ${nameOf(kept)} (${formatLocation(locationOf(kept))}) both select ` +
        `${quote(describeSelector(selector))}, so Services, budgets and autoscalers cannot tell their pods apart.`,
      hint: 'Give each a selector of its own.',
    });
  }
  return blamed;
}

function budgetsOnOnePod(budgets: readonly Budget[], report: Report): void {
  const locationOf = (item: Item): SourceLocation => locationToEdit(item, SELECTOR, ['hosting', 'pdb']);
  const covering = new Map<Workload, Budget>();
  // Narrow budgets come first, so that one broad budget is one finding.
  for (const budget of budgets.toSorted((a, b) => a.workloads.length - b.workloads.length)) {
    for (const workload of budget.workloads) {
      const other = covering.get(workload);
      if (!other) {
        covering.set(workload, budget);
        continue;
      }
      report({
        code: 'selector-overlap',
        location: locationOf(budget),
        message:
          `${nameOf(budget)} and ${nameOf(other)} (${formatLocation(locationOf(other))}) both select the pods of ` +
          `${nameOf(workload)}. Kubernetes refuses to evict a pod that has two budgets.`,
        hint: 'Remove one budget, or narrow its selector.',
      });
      break;
    }
  }
}

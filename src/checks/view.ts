import type { ClusterBuild } from '../constructs/manifest-file';
import type { Finding } from '../diagnostics/finding';
import type { SelectorJson } from '../values/selector';
import { mapOf } from './fields';
import { Inventory, type Item } from './inventory';
import { PodIndex, selectorKey, readLabelSelector } from './pod-selector';
import { loadedPools, type LoadedPool } from './pools';
import { isStopped, workloadsOf, type Workload } from './workloads';

/** A PodDisruptionBudget and the running workloads whose pods it selects. */
export interface Budget extends Item {
  readonly workloads: readonly Workload[];
}

/** One cluster's final objects, indexed once for all the rules. */
export interface ClusterView {
  readonly build: ClusterBuild;
  readonly inventory: Inventory;
  /** Every workload that is not stopped. */
  readonly running: readonly Workload[];
  readonly pools: readonly LoadedPool[];
  readonly budgets: readonly Budget[];
}

/** Records a finding, unless it is a warning that `about` allows. */
export type Report = (finding: Finding, about?: Item) => void;

export type Rule = (view: ClusterView, report: Report) => void;

export function viewOf(build: ClusterBuild): ClusterView {
  const inventory = new Inventory(build.manifestFiles);
  const running = workloadsOf(inventory).filter((workload) => !isStopped(workload));
  return {
    build,
    inventory,
    running,
    pools: loadedPools(build, running),
    budgets: budgetsOf(inventory, running),
  };
}

function budgetsOf(inventory: Inventory, running: readonly Workload[]): Budget[] {
  const items = inventory.ofKind('policy', 'PodDisruptionBudget');
  if (items.length === 0) return [];
  const indexes = new Map<string | undefined, PodIndex>();
  const indexOf = (namespace: string | undefined): PodIndex => {
    let index = indexes.get(namespace);
    if (!index) indexes.set(namespace, (index = new PodIndex()));
    return index;
  };
  for (const workload of running) indexOf(workload.object.metadata.namespace).add(workload);
  // Budgets with one selector share one list, so that a thousand copies of a mistake cost no more than one.
  const shared = new Map<string, readonly Workload[]>();
  const select = (namespace: string | undefined, selector: SelectorJson): readonly Workload[] => {
    const key = (): string => `${namespace} ${selectorKey(selector)}`;
    const workloads = (shared.size > 0 && shared.get(key())) || indexOf(namespace).select(selector);
    if (workloads.length > 1) shared.set(key(), workloads);
    return workloads;
  };
  return items.map(({ manifestFile, object }) => {
    const selector = readLabelSelector(mapOf(object.spec).selector);
    return { manifestFile, object, workloads: selector ? select(object.metadata.namespace, selector) : [] };
  });
}

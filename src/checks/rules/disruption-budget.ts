import type { Finding } from '../../diagnostics/finding';
import { count } from '../../diagnostics/words';
import { oncePer } from '../../values/once';
import { sum } from '../collections';
import { mapOf, scaled } from '../fields';
import { locationToEdit } from '../locations';
import type { Budget, Rule } from '../view';
import { nameOf, onClusters, someOf } from '../wording';
import type { Replicas, Workload } from '../workloads';

const MANY = 1_000_000;

/** `pdb-unsatisfiable` and `pdb-blocks-drain`: a budget gets at most one of the two. */
export const disruptionBudget: Rule = ({ budgets }, report) => {
  const sharedPods = oncePer(podsOf);
  for (const budget of budgets) {
    const { workloads } = budget;
    if (workloads.length === 0) continue;
    const finding = judge(budget, workloads.length > 1 ? sharedPods(workloads) : podsOf(workloads));
    if (finding) report(finding, budget);
  }
};

/** The pods of a Job or DaemonSet cannot be counted, so assume enough for any sensible budget. */
function podsOf(workloads: readonly Workload[]): Replicas {
  return {
    min: Math.max(
      1,
      sum(workloads, ({ replicas }) => replicas?.min ?? MANY),
    ),
    max: sum(workloads, ({ replicas }) => replicas?.max ?? MANY),
    unbounded: workloads.some(({ replicas }) => replicas?.unbounded),
  };
}

function judge(budget: Budget, pods: Replicas): Finding | undefined {
  const { minAvailable, maxUnavailable } = mapOf(budget.object.spec);
  const field = maxUnavailable == null ? 'minAvailable' : 'maxUnavailable';
  const value = maxUnavailable ?? minAvailable;
  if (value != null && allowsEviction(field, value, pods.min)) return undefined;

  const subject = someOf(budget.workloads, nameOf);
  const location = locationToEdit(budget, ['spec', field], ['hosting', 'pdb', field]);
  if (typeof value === 'number' && value > pods.max && !pods.unbounded) {
    return {
      code: 'pdb-unsatisfiable',
      location,
      message: onClusters(
        `the budget keeps ${count(value, 'pod')} of ${subject} up, but there will be at most ${pods.max}.`,
      ),
      hint: 'Run more replicas than minAvailable, or use maxUnavailable: 1 in its place.',
    };
  }
  let reason = `minAvailable: ${String(value)} needs ${scaled(value, pods.min, Math.ceil)} of ${count(pods.min, 'pod')} up`;
  if (value == null) reason = 'it has neither minAvailable nor maxUnavailable';
  else if (field === 'maxUnavailable' || value === '100%') reason = `${field} is ${String(value)}`;
  else if (pods.max > pods.min) reason += ' at the fewest replicas';
  return {
    code: 'pdb-blocks-drain',
    location,
    message: onClusters(`the budget of ${subject} allows no eviction, so node drains will hang: ${reason}.`),
    hint: `${field === 'minAvailable' ? 'Run more replicas, or use' : 'Use'} maxUnavailable: 1. If drains must wait for a person, add allow: [pdb-blocks-drain].`,
  };
}

/** Percentages round up, for both fields. An invalid value has its own finding. */
function allowsEviction(field: 'minAvailable' | 'maxUnavailable', value: unknown, pods: number): boolean {
  const amount = scaled(value, pods, Math.ceil);
  return amount === undefined || (field === 'maxUnavailable' ? amount > 0 : amount < pods);
}

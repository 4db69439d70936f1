import { SelectorOperator, requirementsOf, selects, type SelectorJson } from '../values/selector';
import { isObject, own, type StringMap } from '../values/json';
import { addTo } from './collections';
import { mapOf } from './fields';
import type { Workload } from './workloads';

/** Reads a LabelSelector. An absent one selects nothing, and a malformed one is reported elsewhere. */
export function readLabelSelector(value: unknown): SelectorJson | undefined {
  if (!isObject(value)) return undefined;
  const matchLabels = mapOf(value.matchLabels) as StringMap;
  const matchExpressions = value.matchExpressions ?? [];
  if (!Array.isArray(matchExpressions) || !matchExpressions.every(isRequirement)) return undefined;
  return { matchLabels, matchExpressions } as unknown as SelectorJson;
}

/** The same for selectors that differ only in order, or in writing `a: b` as `a In [b]`. */
export function selectorKey(selector: SelectorJson): string {
  return requirementsOf(selector)
    .map(({ key, operator, values }) => `${key} ${operator} ${values?.toSorted().join(' ') ?? ''}`)
    .sort()
    .join(',');
}

function isRequirement(value: unknown): boolean {
  const { key, operator, values } = mapOf(value);
  const isOperator = own(SelectorOperator, String(operator)) !== undefined;
  return typeof key === 'string' && isOperator && Array.isArray(values ?? []);
}

/** Finds the workloads of one namespace that a selector matches, without trying them all. */
export class PodIndex {
  private readonly all: Workload[] = [];
  private readonly byLabel = new Map<string, Map<string, Workload[]>>();

  add(workload: Workload): void {
    this.all.push(workload);
    for (const key in workload.podLabels) {
      let byValue = this.byLabel.get(key);
      if (!byValue) this.byLabel.set(key, (byValue = new Map()));
      addTo(byValue, workload.podLabels[key], workload);
    }
  }

  select(selector: SelectorJson): Workload[] {
    let candidates = this.all;
    for (const { key, operator, values } of requirementsOf(selector)) {
      if (operator !== 'In' || !values) continue;
      const having = (value: string): Workload[] => this.byLabel.get(key)?.get(value) ?? [];
      const matching = values.length === 1 ? having(values[0] ?? '') : [...new Set(values)].flatMap(having);
      if (matching.length < candidates.length) candidates = matching;
    }
    return candidates.filter(({ podLabels }) => selects(selector, podLabels));
  }
}

import { SelectorOperator, requirementsOf, selects, type SelectorJson } from '../values/selector';
import { isObject, own, type StringMap } from '../values/json';
import { addTo, sum } from './collections';
import { mapOf } from './fields';
import type { Workload } from './workloads';

/** Reads a LabelSelector. An absent one selects nothing, and a malformed one is reported elsewhere. */
export function selectorOf(value: unknown): SelectorJson | undefined {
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

/** Finds the workloads that a selector matches without trying them all. */
export class PodIndex {
  private readonly byNamespace = new Map<string | undefined, Workload[]>();
  private readonly byLabel = new Map<string, Workload[]>();

  constructor(workloads: readonly Workload[]) {
    for (const workload of workloads) {
      const { namespace } = workload.object.metadata;
      addTo(this.byNamespace, namespace, workload);
      for (const key in workload.podLabels) {
        addTo(this.byLabel, `${namespace} ${key}=${workload.podLabels[key]}`, workload);
      }
    }
  }

  select(namespace: string | undefined, selector: SelectorJson): Workload[] {
    let candidates = [this.byNamespace.get(namespace) ?? []];
    for (const { key, operator, values } of requirementsOf(selector)) {
      if (operator !== 'In') continue;
      const groups = (values ?? []).map((value) => this.byLabel.get(`${namespace} ${key}=${value}`) ?? []);
      if (sizeOf(groups) < sizeOf(candidates)) candidates = groups;
    }
    const distinct = candidates.length === 1 ? candidates[0] : [...new Set(candidates.flat())];
    return distinct?.filter(({ podLabels }) => selects(selector, podLabels)) ?? [];
  }
}

function sizeOf(groups: readonly (readonly Workload[])[]): number {
  return sum(groups, (group) => group.length);
}

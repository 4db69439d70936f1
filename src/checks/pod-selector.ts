import { compareText } from '../diagnostics/words';
import { RunnerSelector } from '../model/selector';
import { isObject, own, type JsonObject, type StringMap } from '../values/json';
import { addTo } from './collections';
import { mapOf, mapsOf } from './fields';
import type { Workload } from './workloads';

export interface PodSelector {
  /** The same for selectors that differ only in order. */
  readonly text: string;
  /** For each requirement that needs a label, the index keys of which a matching pod has one. */
  readonly lookups: readonly (readonly string[])[];
  matches(labels: JsonObject): boolean;
}

/** Reads a LabelSelector. An absent one selects nothing, and an invalid one is reported elsewhere. */
export function selectorOf(value: unknown): PodSelector | undefined {
  if (!isObject(value)) return undefined;
  const labels = Object.entries(mapOf(value.matchLabels));
  const lookups = labels.map(([key, wanted]) => [`${key}=${String(wanted)}`]);
  const terms = lookups.flat();
  let expressions: RunnerSelector | undefined;
  if (mapsOf(value.matchExpressions).length > 0) {
    try {
      expressions = RunnerSelector.fromJSON({ matchExpressions: value.matchExpressions });
    } catch {
      return undefined;
    }
    for (const { key, operator, values = [] } of expressions.matchExpressions) {
      const pairs = [...new Set(values)].map((wanted) => `${key}=${wanted}`).sort(compareText);
      if (operator === 'In') lookups.push(pairs);
      terms.push(operator === 'In' ? pairs.join('|') : `${operator}(${pairs.join('|') || key})`);
    }
  }
  return {
    text: terms.sort(compareText).join(','),
    lookups,
    matches: (pod) =>
      labels.every(([key, wanted]) => own(pod, key) === wanted) &&
      (expressions?.matches(pod as StringMap) ?? true),
  };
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
        addTo(this.byLabel, `${namespace} ${key}=${String(workload.podLabels[key])}`, workload);
      }
    }
  }

  select(namespace: string | undefined, selector: PodSelector): Workload[] {
    let candidates = [this.byNamespace.get(namespace) ?? []];
    for (const pairs of selector.lookups) {
      const groups = pairs.map((pair) => this.byLabel.get(`${namespace} ${pair}`) ?? []);
      if (sizeOf(groups) < sizeOf(candidates)) candidates = groups;
    }
    return candidates.flatMap((group) => group.filter(({ podLabels }) => selector.matches(podLabels)));
  }
}

function sizeOf(groups: readonly (readonly Workload[])[]): number {
  return groups.reduce((size, group) => size + group.length, 0);
}

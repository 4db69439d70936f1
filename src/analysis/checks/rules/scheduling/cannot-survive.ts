import type { Snapshot } from '../../../snapshot/snapshot';
import { quote, quoteAll, someOf } from '../../../../base/diagnostics/words';
import { pooledDemandsOf } from '../../../scheduling/alike';
import type { Question } from '../../../scheduling/solver/question';
import { assess } from '../../../scheduling/assessment';
import { faultsOf } from '../../../scheduling/faults';
import type { LostNodes } from '../../../scheduling/loss';
import { nodeGroupsOf, poolsOf, zonesOf, type NodeGroup } from '../../../scheduling/nodes';
import { mayUse, type Pod } from '../../../scheduling/pod';
import { Steps } from '../../../scheduling/solver/steps';
import { questionAfter, stoppedWorkloads, strandedIn, type Stranded } from '../../../scheduling/survival';
import { describeStranded } from '../../placement/misfit-text';
import { describePools } from '../../placement/shortage-text';
import { podsOf, subjectsOf } from '../../placement/subjects';
import { defineRule, type Report } from '../../rule';
import { onClusters } from '../../wording';

interface Outage {
  /** Completes a sentence that starts with "losing". */
  readonly what: string;
  readonly lost: LostNodes;
}

const CODE = 'cannot-survive';
const STEPS_FOR_ONE_OUTAGE = 1_000_000;

export default defineRule({
  code: CODE,
  severity: 'warning',
  summary: 'Losing one zone or one node would strand a pod or a task.',
  check(model, report) {
    const { survive = [], hasFaultyPools } = model.facts;
    if (survive.length === 0 || hasFaultyPools) return;
    // A pod that does not fit even now has an error of its own.
    if (faultsOf(model).some(({ severity }) => severity === 'error')) return;
    const groups = nodeGroupsOf(model.facts).filter(({ count }) => count > 0);
    for (const kind of new Set(survive)) {
      const outages: Outage[] =
        kind === 'zone'
          ? zonesOf(groups).map((zone) => ({
              what: `zone ${quote(zone)}`,
              lost: new Map(groups.filter((group) => group.zone === zone).map((group) => [group, Infinity])),
            }))
          : groups
              .filter(({ count }) => count < Infinity)
              .map((group) => ({
                what: `a node of ${describePools([group])}`,
                lost: new Map([[group, 1]]),
              }));
      checkOutages(model, outages, survive.indexOf(kind), report);
      checkFacts(model, kind, survive.indexOf(kind), report);
    }
  },
});

/** One finding for each set of stranded workloads, however many of the outages strand it. */
function checkOutages(model: Snapshot, outages: readonly Outage[], index: number, report: Report): void {
  const reported = new Set<unknown>();
  const location = model.facts.locate('survive', index);
  const all = assess(model).pods;
  for (const { what, lost } of outages) {
    const lostTo = (pods: readonly Pod[]): NodeGroup[] =>
      [...lost.keys()].filter((group) => pods.some((pod) => mayUse(pod, group)));
    const question = questionAfter(model, all, lost);
    const strandedOf = (demands: Question['demands']): Stranded[] =>
      strandedIn({ ...question, demands }, new Steps(STEPS_FOR_ONE_OUTAGE));
    // Most outages strand nothing, which the pooled demands show at little cost.
    const stranded = strandedOf(pooledDemandsOf(all)).length === 0 ? [] : strandedOf(question.demands);
    const causes = new Map(
      stranded.filter(({ pod }) => !model.allows(CODE, pod.workload)).map((each) => [each.cause, each]),
    );
    for (const each of causes.values()) {
      if (reported.size === reported.add(each.pod).size) continue;
      const { cause } = each;
      const pods = 'demands' in cause ? podsOf(cause) : [cause.pod];
      report({
        location,
        subjects: subjectsOf(lostTo(pods), pods),
        message: onClusters(`losing ${what} would strand pods: ${describeStranded(each)}`),
        hint: `Give the pool more nodes or zones, or loosen the rule. If those pods may wait, ${model.wordingOf(each.pod.workload).allow(CODE)}.`,
      });
    }
    const stopped = stoppedWorkloads(model, question, stranded).filter((each) => !model.allows(CODE, each));
    const tasks = model.facts.tasksLostWithout?.(stopped) ?? [];
    if (tasks.length === 0 || reported.size === reported.add(tasks.join()).size) continue;
    report({
      location,
      subjects: subjectsOf(lostTo(all.filter(({ workload }) => stopped.includes(workload)))),
      message: onClusters(
        `losing ${what} would leave no runner for ${tasks.length === 1 ? 'task' : 'tasks'} ${someOf(tasks, quote)}.`,
      ),
      hint: 'Add a runner that runs elsewhere, or give the pool more nodes or zones.',
    });
  }
}

/** Reports the facts that are missing, so that a `survive` which cannot be judged does not pass in silence. */
function checkFacts(model: Snapshot, kind: 'zone' | 'node', index: number, report: Report): void {
  const { facts } = model;
  const pods = assess(model).pods.filter(({ wishes }) => !wishes.isDaemon);
  const isVague = ({ zone, pool }: NodeGroup): boolean =>
    kind === 'zone' ? zone === undefined : !pool.nodes;
  const vague = poolsOf(
    nodeGroupsOf(facts).filter(
      (group) => isVague(group) && (pods.length === 0 || pods.some((pod) => mayUse(pod, group))),
    ),
  );
  const lacking = kind === 'zone' ? 'nodes.zones' : 'nodes';
  const gaps = [
    vague.length > 0 && `no ${lacking} are given for ${quoteAll(vague.map(({ name }) => name))}`,
    facts.nodePools.length === 0 && 'it has no nodePools',
    pods.some(({ confinement }) => confinement !== 'certain') && 'pods without a pool need allPoolsListed',
  ].filter(Boolean);
  if (gaps.length === 0) return;
  report({
    location: facts.locate('survive', index),
    subjects: { pools: vague.map(({ name }) => name) },
    message: onClusters(`the loss of a ${kind} cannot be judged in full: ${gaps.join(', and ')}.`),
    hint: 'Add those facts. "berth import nodes" reads them from a cluster.',
  });
}

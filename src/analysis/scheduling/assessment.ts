import type { Snapshot } from '../snapshot/snapshot';
import { oncePer } from '../../base/values/once';
import { placeDaemons, type CrowdedDaemon } from './daemons';
import { Headroom } from './headroom';
import { misfitsOf, type Misfit } from './misfits';
import { nodeGroupsOf } from './nodes';
import { mayUse, podsOf, type Pod } from './pod';
import type { Demand, Question } from './solver/question';
import { shortagesOf, type Shortage } from './shortage';
import { Steps } from './solver/steps';

/** What can be proved of a cluster with every workload at its fewest replicas. */
export interface Assessment {
  readonly pods: readonly Pod[];
  readonly misfits: readonly Misfit[];
  readonly crowdedDaemons: readonly CrowdedDaemon[];
  readonly shortages: readonly Shortage[];
  /** The workloads that are left to judge: they have no finding yet, and use no overfilled node. */
  readonly sound: Question;
  readonly headroom: Headroom;
}

const STEPS = 3_000_000;

export const assess = oncePer((model: Snapshot): Assessment => {
  const { facts } = model;
  const hasFacts =
    !facts.hasFaultyPools && facts.nodePools.some(({ nodes }) => nodes || facts.allPoolsListed);
  const pods = hasFacts ? podsOf(model) : [];
  const misfits = pods.flatMap((pod) => misfitsOf(pod, facts));
  const failed = new Set(misfits.map(({ pod }) => pod));
  const fitting = pods.filter((pod) => !failed.has(pod));
  const daemons = fitting.filter(({ wishes }) => wishes.isDaemon);
  const { rooms, crowded } = placeDaemons(nodeGroupsOf(facts), daemons);
  const demands = demandsOf(fitting.filter(({ confinement }) => confinement !== 'none'));
  const steps = new Steps(STEPS);

  const shortages: Shortage[] = [];
  let sound: Question = { rooms, demands };
  const judge = (isAsked: (demand: Demand) => boolean): void => {
    const asked = sound.demands.every(isAsked) ? sound : { rooms, demands: sound.demands.filter(isAsked) };
    const found = shortagesOf(asked, steps);
    shortages.push(...found);
    sound = without(sound, found);
  };
  // Pods that are certain to be on these nodes go first, so that a doubtful one cannot turn an error into a warning.
  judge(({ pod }) => pod.confinement === 'certain');
  if (demands.some(({ pod }) => pod.confinement === 'likely')) judge(() => true);

  const headroom = new Headroom(sound);
  for (const { pod } of sound.demands) {
    const shortage = runsToCompletion(pod) && headroom.for(pod).shortageWith(pod, 1);
    if (shortage) shortages.push(shortage);
  }
  return { pods, misfits, crowdedDaemons: crowded, shortages, sound, headroom };
});

/**
 * A Job demands 0 pods, since it does not always run. A DaemonSet has no demand, as its pods are counted with the
 * nodes.
 */
export const demandsOf = oncePer((pods: readonly Pod[]): readonly Demand[] =>
  pods
    .filter(({ wishes }) => !wishes.isDaemon)
    .map((pod) => ({ pod, count: pod.workload.replicas?.min ?? 0 })),
);

export function runsToCompletion({ workload }: Pod): boolean {
  return workload.kind.pods === 'run-to-completion';
}

/**
 * Drops the failed pods, and those that may use overfilled nodes, since each further question would report the same
 * shortage.
 */
function without(question: Question, shortages: readonly Shortage[]): Question {
  if (shortages.length === 0) return question;
  const failed = new Set(shortages.flatMap(({ demands }) => demands.map(({ pod }) => pod)));
  const overfull = shortages.filter(({ demands }) => demands.length > 1).flatMap(({ rooms }) => rooms);
  const demands = question.demands.filter(
    ({ pod }) => !failed.has(pod) && !overfull.some(({ group }) => mayUse(pod, group)),
  );
  return { ...question, demands };
}

import { cached } from '../../base/values/collections';
import { oncePer } from '../../base/values/once';
import type { NodePoolFacts } from '../snapshot/facts';
import type { Snapshot } from '../snapshot/snapshot';
import type { Workload } from '../snapshot/workload';
import { demandsOf, runsToCompletion } from './assessment';
import { placeDaemons } from './daemons';
import { Headroom } from './headroom';
import type { LostNodes } from './loss';
import { misfitsAmong, type Misfit } from './misfits';
import { nodeGroupsOf, type NodeGroup } from './nodes';
import { mayUse, podsOf, type Pod } from './pod';
import type { Question } from './solver/question';
import { Room } from './rooms';
import { shortagesOf, type Shortage } from './shortage';
import type { Steps } from './solver/steps';

/** A workload with pods that are proved to fit on no node. */
export interface Stranded {
  readonly pod: Pod;
  /** None of its pods can run. */
  readonly isDown: boolean;
  readonly cause: Omit<Misfit, 'isCertain'> | Shortage;
}

const daemonsAmong = oncePer((pods: readonly Pod[]) => pods.filter(({ wishes }) => wishes.isDaemon));

/** A cluster's pods, and the nodes that a loss leaves them. */
export function questionAfter(model: Snapshot, pods: readonly Pod[], lost: LostNodes): Question {
  const rooms = placeDaemons(nodeGroupsOf(model.facts), daemonsAmong(pods)).rooms.map((room): Room => {
    const nodes = lost.get(room.group) ?? 0;
    return nodes === 0 ? room : room.withCount(nodes >= room.count ? 0 : room.count - nodes);
  });
  const isZoneLoss = [...lost.keys()].every(({ zone }) =>
    rooms.every(({ group, count }) => count === 0 || (zone !== undefined && group.zone !== zone)),
  );
  return {
    rooms,
    demands: demandsOf(pods),
    after: lost.size === 0 ? undefined : isZoneLoss ? 'zone-loss' : 'node-loss',
  };
}

/** Pods that may run on unlisted nodes are left out, since nothing can be proved of them. */
export function strandedIn({ demands, ...nodes }: Question, steps: Steps): Stranded[] {
  const groups = nodes.rooms.filter(({ count }) => count > 0).map(({ group }) => group);
  const confined = demands.filter(({ pod }) => pod.confinement === 'certain');
  const stranded = new Map<Pod, Stranded>();
  const strand = (cause: Shortage, pod: Pod): unknown =>
    stranded.set(pod, { pod, isDown: cause.most === 0, cause });
  // Pods of one size that ask the same of a node fit the same groups.
  const causesFor = oncePer(
    (_: Pod['eligibility']) => new Map<Pod['requests'], Omit<Misfit, 'isCertain'>[]>(),
  );
  for (const { pod } of confined) {
    const [cause] = cached(causesFor(pod.eligibility), pod.requests, () => misfitsAmong(pod, groups));
    if (cause) stranded.set(pod, { pod, isDown: true, cause: { ...cause, pod } });
  }
  const fitting = confined.filter(({ pod }) => !stranded.has(pod));
  for (const shortage of shortagesOf({ ...nodes, demands: fitting.filter(({ count }) => count > 0) }, steps))
    for (const { pod } of shortage.demands) strand(shortage, pod);

  const jobs = fitting.map(({ pod }) => pod).filter(runsToCompletion);
  const headroom =
    jobs.length > 0 && new Headroom({ ...nodes, demands: fitting.filter(({ pod }) => !stranded.has(pod)) });
  for (const pod of jobs) {
    const shortage = headroom && headroom.for(pod).shortageWith(pod, 1);
    if (shortage) strand(shortage, pod);
  }
  return [...stranded.values()];
}

/** The generated workloads that have no pod left: those that are down, and DaemonSets without a node. */
export function stoppedWorkloads(
  model: Snapshot,
  { rooms }: Question,
  stranded: readonly Stranded[],
): Workload[] {
  const daemons = daemonsAmong(podsOf(model)).filter((pod) => {
    if (pod.confinement !== 'certain') return false;
    const own = rooms.filter(({ group }) => group.count > 0 && mayUse(pod, group));
    return own.length > 0 && own.every(({ count }) => count === 0);
  });
  return [...stranded.filter(({ isDown }) => isDown).map(({ pod }) => pod), ...daemons]
    .map(({ workload }) => workload)
    .filter(({ generator, isComponentJob }) => generator && !isComponentJob);
}

/** The question that a placement must answer: without the pools that may be gone, and with every likely DaemonSet. */
export function cautiously(
  question: Question,
  pods: readonly Pod[],
  doubted: readonly NodePoolFacts[],
): Question {
  const daemonsOn = (group: NodeGroup): Pod[] => daemonsAmong(pods).filter((daemon) => mayUse(daemon, group));
  const rooms = question.rooms
    .filter(({ group }) => !doubted.includes(group.pool))
    .map(({ group, count }) => new Room(group, count, daemonsOn(group)));
  return { ...question, rooms, isCautious: true };
}

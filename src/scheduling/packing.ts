import { sum } from '../values/collections';
import type { Need } from './needs';

/** So many pods of one shape. */
export interface Demand {
  readonly needs: readonly Need[];
  readonly pods: number;
}

/** Proof that pods cannot all be placed. */
export type Shortage =
  /** They ask for more of something than all the nodes have. */
  | { readonly cause: 'total'; readonly need: Need; readonly wanted: bigint }
  /** A node holds at most `podsPerNode` of the `pods` largest, for lack of `need`. */
  | { readonly cause: 'count'; readonly need: Need; readonly pods: number; readonly podsPerNode: number }
  | { readonly cause: 'no-nodes' }
  /** Every way to share them out was tried. */
  | { readonly cause: 'arrangement' };

/** Where more pods than this share a node, the room lost to rounding is too small to look for. */
const MOST_COUNTED_PER_NODE = 64;
const MOST_SEARCHED_PODS = 48;
const MOST_STEPS = 20_000;
/** `shortageWith` is asked once for each workload of a pool, so it gives up sooner. */
const MOST_STEPS_FOR_EXTRA = 1000;

interface Tally {
  need: Need;
  total: bigint;
  /** At index n, the pods of which a node holds exactly n. */
  readonly bySize: number[];
}

/** How many such pods one empty node holds. */
export function podsPerNode(needs: readonly Need[]): number {
  return Math.min(...needs.map(({ amount, perNode }) => Number(perNode / amount)));
}

/**
 * Pods on a number of equal nodes. Bin packing has no quick exact answer, so this looks for proof that they
 * do not fit: by totals, by counting large pods, and by search if they are few. No proof, no shortage.
 */
export class Packing {
  private readonly tallies = new Map<string, Tally>();
  private readonly pods: number;

  constructor(
    private readonly demands: readonly Demand[],
    private readonly nodes: number,
  ) {
    this.pods = sum(demands, ({ pods }) => pods);
    for (const { needs, pods } of demands) {
      for (const need of needs) this.tallies.set(need.name, tallied(this.tallies.get(need.name), need, pods));
    }
  }

  shortage(): Shortage | undefined {
    return this.countedShortage([...this.tallies.values()]) ?? this.searchedShortage([], MOST_STEPS);
  }

  /** The shortage that `extra` would cause, in a time that does not grow with the pods already there. */
  shortageWith(extra: Demand): Shortage | undefined {
    const tallies = extra.needs.map((need) => {
      const tally = this.tallies.get(need.name);
      return tallied(tally && { ...tally, bySize: [...tally.bySize] }, need, extra.pods);
    });
    return this.countedShortage(tallies) ?? this.searchedShortage([extra], MOST_STEPS_FOR_EXTRA);
  }

  private countedShortage(tallies: readonly Tally[]): Shortage | undefined {
    for (const { need, total, bySize } of tallies) {
      if (total > need.perNode * BigInt(this.nodes)) return { cause: 'total', need, wanted: total };
      let pods = 0;
      for (let podsPerNode = 0; podsPerNode < bySize.length; podsPerNode++) {
        pods += bySize[podsPerNode] ?? 0;
        if (pods > podsPerNode * this.nodes) return { cause: 'count', need, pods, podsPerNode };
      }
    }
    return undefined;
  }

  private searchedShortage(extras: readonly Demand[], mostSteps: number): Shortage | undefined {
    const pods = this.pods + sum(extras, (extra) => extra.pods);
    if (pods <= this.nodes || pods > MOST_SEARCHED_PODS || this.demands.length > MOST_SEARCHED_PODS) {
      return undefined;
    }
    return mayBeArranged([...this.demands, ...extras], this.nodes, mostSteps)
      ? undefined
      : { cause: 'arrangement' };
  }
}

function tallied(earlier: Tally | undefined, need: Need, pods: number): Tally {
  const tally = earlier ?? { need, total: 0n, bySize: [] };
  tally.total += need.amount * BigInt(pods);
  const size = Number(need.perNode / need.amount);
  if (size <= MOST_COUNTED_PER_NODE) tally.bySize[size] = (tally.bySize[size] ?? 0) + pods;
  return tally;
}

/** Backtracks from the largest pod down. True if it finds an arrangement or runs out of steps. */
function mayBeArranged(demands: readonly Demand[], nodeCount: number, mostSteps: number): boolean {
  const share = ({ needs }: Demand): number =>
    Math.max(0, ...needs.map(({ amount, perNode }) => Number(amount) / Number(perNode)));
  const pods = demands
    .toSorted((a, b) => share(b) - share(a))
    .flatMap((demand) => Array.from({ length: demand.pods }, () => demand.needs));
  const nodes = Array.from({ length: nodeCount }, () => new Map<string, bigint>());
  let steps = 0;

  const place = (index: number, nodeOfLast: number, nodesInUse: number): boolean => {
    const needs = pods[index];
    if (!needs || ++steps > mostSteps) return true;
    // Equal pods and empty nodes are interchangeable, so one order of each is enough.
    const firstNode = needs === pods[index - 1] ? nodeOfLast : 0;
    return nodes.slice(firstNode, nodesInUse + 1).some((used, offset) => {
      const after = ({ name, amount }: Need): bigint => (used.get(name) ?? 0n) + amount;
      if (needs.some((need) => after(need) > need.perNode)) return false;
      for (const need of needs) used.set(need.name, after(need));
      const node = firstNode + offset;
      const isPlaced = place(index + 1, node, Math.max(nodesInUse, node + 1));
      for (const { name, amount } of needs) used.set(name, (used.get(name) ?? 0n) - amount);
      return isPlaced;
    });
  };
  return place(0, 0, 0);
}

import type { SelectorRequirement } from '../values/selector';
import type { Runner } from './runner';

/** The positions of the runners that have one trait. */
interface Holders {
  readonly positions: number[];
  /** The same as a bit set, made when a search first needs it. */
  bits?: Int32Array;
}

interface LabelHolders {
  readonly any: Holders;
  readonly byValue: Map<string, Holders>;
}

/** Holds for a runner that is in one of `sets`, or in none of them if `negated`. */
interface Condition {
  readonly sets: readonly Int32Array[];
  readonly negated: boolean;
}

const WORD_BITS = 32;

/** An inverted index that tests 32 runners at a time, and so keeps their order. */
export class RunnerIndex {
  private size = 0;
  private readonly byLabel = new Map<string, LabelHolders>();
  private readonly byKind = new Map<string, Holders>();
  private readonly anyKind: Holders = { positions: [] };

  add({ labels, kinds }: Runner): void {
    const position = this.size++;
    for (const key of Object.keys(labels)) {
      let label = this.byLabel.get(key);
      if (!label) this.byLabel.set(key, (label = { any: { positions: [] }, byValue: new Map() }));
      enter(label.any, position);
      enter(holdersOf(label.byValue, labels[key] as string), position);
    }
    if (!kinds?.length) enter(this.anyKind, position);
    else for (const kind of kinds) enter(holdersOf(this.byKind, kind), position);
  }

  /** The position of the first runner that supports `kind` and meets every requirement, or -1. */
  first(kind: string | undefined, requirements: readonly SelectorRequirement[]): number {
    const conditions = requirements.map(({ key, operator, values }) => {
      const label = this.byLabel.get(key);
      const holders =
        operator === 'In' || operator === 'NotIn'
          ? values?.map((value) => label?.byValue.get(value))
          : [label?.any];
      return this.condition(holders ?? [], operator === 'NotIn' || operator === 'DoesNotExist');
    });
    if (kind !== undefined) conditions.push(this.condition([this.anyKind, this.byKind.get(kind)], false));
    if (conditions.some(({ sets, negated }) => !negated && sets.length === 0)) return -1;

    for (let word = 0; word * WORD_BITS < this.size; word++) {
      let candidates = -1;
      for (const { sets, negated } of conditions) {
        let members = 0;
        for (const set of sets) members |= set[word] ?? 0;
        candidates &= negated ? ~members : members;
        if (candidates === 0) break;
      }
      if (candidates === 0) continue;
      const position = word * WORD_BITS + (WORD_BITS - 1 - Math.clz32(candidates & -candidates));
      return position < this.size ? position : -1;
    }
    return -1;
  }

  private condition(holders: readonly (Holders | undefined)[], negated: boolean): Condition {
    const sets: Int32Array[] = [];
    for (const one of holders)
      if (one && one.positions.length > 0) sets.push((one.bits ??= bitsOf(one.positions)));
    return { sets, negated };
  }
}

function holdersOf(index: Map<string, Holders>, trait: string): Holders {
  let holders = index.get(trait);
  if (!holders) index.set(trait, (holders = { positions: [] }));
  return holders;
}

function enter(holders: Holders, position: number): void {
  holders.positions.push(position);
  holders.bits = undefined;
}

function bitsOf(positions: readonly number[]): Int32Array {
  const bits = new Int32Array(((positions.at(-1) ?? 0) >>> 5) + 1);
  for (const position of positions)
    bits[position >>> 5] = (bits[position >>> 5] ?? 0) | (1 << (position & 31));
  return bits;
}

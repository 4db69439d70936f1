import fc from 'fast-check';
import { Packing, type Demand } from '../../src/scheduling/packing';

const NODE = { cpu: 10, memory: 12 };

function demand(pods: number, cpu: number, memory = 1): Demand {
  const need = (name: 'cpu' | 'memory', amount: number) => ({
    name,
    amount: BigInt(amount),
    perNode: BigInt(NODE[name]),
  });
  return { pods, needs: [need('cpu', cpu), need('memory', memory)] };
}

/** Tries every node for every pod. */
function fitsByBruteForce(pods: number[][], free: number[][]): boolean {
  const [pod, ...rest] = pods;
  if (!pod) return true;
  return free.some((node, at) => {
    const left = node.map((amount, index) => amount - pod[index]!);
    return left.every((amount) => amount >= 0) && fitsByBruteForce(rest, free.with(at, left));
  });
}

test('on small pools there is a shortage exactly when no arrangement exists', () => {
  const shape = fc.tuple(
    fc.integer({ min: 1, max: 2 }),
    fc.integer({ min: 1, max: 8 }),
    fc.integer({ min: 1, max: 9 }),
  );
  const property = fc.property(
    fc.array(shape, { minLength: 1, maxLength: 4 }),
    fc.integer({ min: 1, max: 4 }),
    (shapes, nodes) => {
      const demands = shapes.map((args) => demand(...args));
      const pods = shapes.flatMap(([count, ...size]) => Array<number[]>(count).fill(size));
      const fits = fitsByBruteForce(pods, Array(nodes).fill([NODE.cpu, NODE.memory]));
      expect(new Packing(demands, nodes).shortage() === undefined).toBe(fits);
      const others = new Packing(demands.slice(1), nodes);
      if (!others.shortage()) expect(others.shortageWith(demands[0]!) === undefined).toBe(fits);
    },
  );
  fc.assert(property, { seed: 3, numRuns: 1000 });
});

test('pods that fit in total and by count can still lack an arrangement', () => {
  expect(new Packing([demand(2, 7), demand(1, 4)], 2).shortage()).toEqual({ cause: 'arrangement' });
});

test('a pool too large to search is judged by totals and by its large pods', () => {
  expect(new Packing([demand(500, 6), demand(500, 7)], 1000).shortage()).toBeUndefined();
  expect(new Packing([demand(500, 6), demand(501, 7)], 1000).shortage()).toMatchObject({
    cause: 'count',
    pods: 1001,
  });
  expect(new Packing([demand(1000, 9), demand(1001, 1)], 1000).shortage()).toMatchObject({ cause: 'total' });
});

test('asking about extra pods leaves the packing as it was', () => {
  const packing = new Packing([demand(1, 6)], 2);
  expect([1, 2, 1].map((pods) => packing.shortageWith(demand(pods, 6))?.cause)).toEqual([
    undefined,
    'count',
    undefined,
  ]);
});

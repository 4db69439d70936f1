import fc from 'fast-check';
import { build, objectsOf } from '../support/fleet';
import { codesOn, printTally } from './support/cases';
import { useControlPlane } from './support/control-plane';
import { addNodes, evict, runKubelets } from './support/nodes';
import { sampleOf } from './support/sample';
import { Application } from './support/sync';
import { eventually, inParallel } from './support/wait';

const { seed, numRuns: CASES } = sampleOf(500, 3);
/** The disruption controller compares every pod with every budget of its namespace. */
const NAMESPACES = 25;

const range = (from: number, to: number) =>
  fc.constantFrom(...Array.from({ length: to - from + 1 }, (_, n) => from + n));
const percent = fc
  .oneof(range(0, 100), fc.constantFrom(0, 1, 33, 34, 50, 51, 66, 67, 75, 76, 99, 100))
  .map((n) => `${n}%`);

const hosting = fc.record({
  minReplicas: fc.constantFrom(1, 1, 2, 2, 2, 3, 3, 3, 4, 4, 5, 7, 10),
  pdb: fc.oneof(
    fc.record({ minAvailable: range(0, 5) }),
    fc.record({ minAvailable: percent }),
    fc.record({ maxUnavailable: fc.oneof(range(0, 3), percent) }),
  ),
});

const cases = fc.sample(hosting, { seed, numRuns: CASES, unbiased: true }).map((each, index) => ({
  kind: 'Resource',
  name: `case-${index}`,
  namespace: `group-${index % NAMESPACES}`,
  clusters: [`case-${index}`],
  image: 'app:1',
  hosting: each,
}));

const cluster = useControlPlane();

test(`the budget findings agree with the disruption controller on ${CASES} random budgets from seed ${seed}`, async () => {
  const fleet = build(cases.flatMap((resource) => [{ kind: 'Cluster', name: resource.name }, resource]));
  await addNodes(cluster, { name: 'any' }, 4);
  await new Application(cluster, 'server').sync(cases.flatMap(({ name }) => objectsOf(fleet, name)));

  const statuses = await eventually(
    async () => {
      await runKubelets(cluster);
      const budgets = await cluster.list('policy/v1', 'PodDisruptionBudget');
      const byName = new Map(budgets.map(({ metadata, status }) => [metadata.name, status]));
      const isSettled = ({ name, hosting: { minReplicas } }: (typeof cases)[number]) =>
        byName.get(name).currentHealthy === minReplicas && byName.get(name).expectedPods === minReplicas;
      expect(cases.filter(isSettled).length).toBe(CASES);
      return byName;
    },
    500_000,
    4000,
  );

  const pods = new Map(
    (await cluster.list('v1', 'Pod')).map((pod) => [pod.metadata.labels['app.kubernetes.io/name'], pod]),
  );
  const verdicts = await inParallel(cases, async ({ name, hosting }) => {
    const { disruptionsAllowed, desiredHealthy, expectedPods } = statuses.get(name);
    const blocked = desiredHealthy > expectedPods ? 'pdb-unsatisfiable' : 'pdb-blocks-drain';
    return {
      hosting,
      berth: codesOn(fleet, name).join() || 'no finding',
      controller: disruptionsAllowed > 0 ? 'no finding' : blocked,
      eviction: await evict(cluster, pods.get(name), { dryRun: true }),
    };
  });
  const tally = printTally(
    'Eviction',
    verdicts.map(({ berth, eviction }) => `${berth}, ${eviction}`),
  );

  expect(verdicts.filter(({ berth, controller }) => berth !== controller)).toEqual([]);
  expect(Object.keys(tally)).toEqual(['no finding, 201', 'pdb-blocks-drain, 429', 'pdb-unsatisfiable, 429']);
});

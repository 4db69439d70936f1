import fc from 'fast-check';
import { build, objectsOf } from '../support/fleet';
import { codesOn, printTally } from './support/cases';
import { useControlPlane } from './support/control-plane';
import { addNodes, isUnschedulable } from './support/nodes';
import { sampleOf } from './support/sample';
import { Application } from './support/sync';
import { eventually, inParallel } from './support/wait';

const { seed, numRuns: CASES, scaled } = sampleOf(600, 3);
const ERRORS = ['taint-not-tolerated', 'pod-exceeds-node', 'pool-over-capacity'];
/** Several workloads that each avoid their own pods can get this code too. */
const ANY_ERROR = [...ERRORS, 'pod-unschedulable'];
const GPU = 'nvidia.com/gpu';

const oneOf = fc.constantFrom;
const oneIn = <T>(times: number, value: fc.Arbitrary<T>) =>
  fc.oneof({ weight: times - 1, arbitrary: fc.constant(undefined) }, { weight: 1, arbitrary: value });
const mostly = <T>(value: fc.Arbitrary<T>) => fc.option(value, { nil: undefined, freq: 3 });

const cpu = oneOf('100m', '250m', '500m', '501m', '1', '1500m', '2');
const memory = oneOf('128Mi', '512Mi', '1Gi', '1G', '2Gi', '3Gi');
const resources = fc
  .tuple(oneOf('requests', 'limits'), fc.record({ cpu: mostly(cpu), memory: mostly(memory) }))
  .map(([side, amounts]) => ({ [side]: amounts }));

const effect = oneOf('NoSchedule', 'NoExecute', 'PreferNoSchedule');
const taint = fc.record({ key: fc.constant('dedicated'), value: oneOf('a', undefined), effect });
const toleration = fc.oneof(
  fc.record({
    key: oneOf('dedicated', 'other', undefined),
    operator: fc.constant('Exists'),
    effect: oneIn(3, effect),
  }),
  fc.record({ key: fc.constant('dedicated'), value: oneOf('a', 'b', undefined), effect: oneIn(3, effect) }),
);

const poolFacts = fc.record({
  tolerations: fc.array(toleration, { maxLength: 2 }),
  nodes: fc.record({
    allocatable: fc.record({
      cpu: oneOf('1930m', '2', '4', '7910m'),
      memory: oneOf('4G', '4Gi', '8Gi', '13Gi'),
      pods: oneOf(2, 4, 110, 110),
      [GPU]: oneOf(undefined, 1, 2, 4),
    }),
    taints: oneIn(3, fc.tuple(taint)),
    max: oneOf(1, 2, 2, 3),
  }),
});

const resourceFacts = fc.record({
  minReplicas: oneOf(1, 1, 2, 3, 4, 5),
  cpu: mostly(cpu),
  memory: mostly(memory),
  limits: oneIn(
    3,
    fc.record({
      cpu: oneIn(2, oneOf('2', '3')),
      memory: oneIn(2, oneOf('3Gi', '5Gi')),
      [GPU]: oneIn(2, oneOf(1, 2)),
    }),
  ),
  helper: oneIn(4, resources),
  inits: oneIn(
    3,
    fc.array(fc.record({ resources, restartPolicy: oneOf('Always', undefined) }), { maxLength: 3 }),
  ),
  tolerations: oneIn(5, fc.tuple(toleration)),
  hostPort: oneIn(15, fc.constant(8080)),
  apart: oneIn(15, fc.constant(true)),
});

type ResourceFacts = typeof resourceFacts extends fc.Arbitrary<infer T> ? T : never;

function resourceFrom(facts: ResourceFacts, name: string, cluster: string) {
  const { helper, inits, tolerations, hostPort, apart, ...hosting } = facts;
  const term = {
    topologyKey: 'kubernetes.io/hostname',
    labelSelector: { matchLabels: { 'app.kubernetes.io/name': name } },
  };
  return {
    kind: 'Resource',
    name,
    clusters: [cluster],
    image: 'app:1',
    podLabels: { case: cluster },
    hosting: { ...hosting, nodePool: cluster },
    container: hostPort && { ports: [{ containerPort: 80, hostPort }] },
    pod: {
      tolerations,
      containers: helper && [{ name: 'helper', image: 'app:1', resources: helper }],
      initContainers: inits?.map((init, index) => ({ name: `init-${index}`, image: 'app:1', ...init })),
      affinity: apart && { podAntiAffinity: { requiredDuringSchedulingIgnoredDuringExecution: [term] } },
    },
  };
}

/** Each case is a Berth cluster with one pool. All share one real cluster, kept apart by their node labels. */
const cases = fc
  .sample(
    fc.tuple(poolFacts, oneOf(1, 1, 1, 1, 2, 3), fc.tuple(resourceFacts, resourceFacts, resourceFacts)),
    {
      seed,
      numRuns: CASES,
      unbiased: true,
    },
  )
  .map(([facts, count, all], index) => {
    const name = `case-${index}`;
    const pool = JSON.parse(JSON.stringify({ name, nodeSelector: { pool: name }, ...facts }));
    const members = all.slice(0, count).map((each, at) => resourceFrom(each, `${name}-${at}`, name));
    return { name, pool, members };
  });

const cluster = useControlPlane();

test(`the placement errors agree with the scheduler on ${CASES} random pools from seed ${seed}`, async () => {
  const fleet = build(
    cases.flatMap(({ name, pool, members }) => [{ kind: 'Cluster', name, nodePools: [pool] }, ...members]),
  );
  expect(
    fleet.diagnostics.filter(({ severity, code }) => severity === 'error' && !ANY_ERROR.includes(code)),
  ).toEqual([]);

  await inParallel(cases, ({ pool }) => addNodes(cluster, pool));
  const objects = cases.flatMap(({ name }) => objectsOf(fleet, name));
  await new Application(cluster, 'server').sync(objects);
  const wanted = cases
    .flatMap(({ members }) => members)
    .reduce((sum, { hosting }) => sum + hosting.minReplicas, 0);
  const pods = await eventually(
    async () => {
      const all = await cluster.list('v1', 'Pod', 'default');
      expect(all.filter((pod) => pod.spec.nodeName || isUnschedulable(pod)).length).toBe(wanted);
      return all;
    },
    500_000,
    4000,
  );

  const stuck = new Set(pods.filter(isUnschedulable).map((pod) => pod.metadata.labels.case));
  const verdicts = cases.map((each) => ({
    ...each,
    placed: !stuck.has(each.name),
    errors: codesOn(fleet, each.name).filter((code) => ANY_ERROR.includes(code)),
  }));
  const tally = printTally(
    'Scheduling',
    verdicts.map(({ members, placed, errors }) =>
      [
        members.length === 1 ? 'alone' : 'shared',
        placed ? 'placed' : 'pending',
        errors.length > 0 ? 'error' : 'no error',
      ].join(', '),
    ),
  );

  expect(verdicts.filter(({ placed, errors }) => placed && errors.length > 0)).toEqual([]);
  expect(
    verdicts.filter(({ members, placed, errors }) => members.length === 1 && !placed && errors.length === 0),
  ).toEqual([]);
  // The cases must keep exercising both verdicts and every rule.
  expect(tally['alone, placed, no error']).toBeGreaterThan(scaled(100));
  for (const code of ERRORS)
    expect(verdicts.filter(({ errors }) => errors.includes(code)).length).toBeGreaterThan(scaled(30));
});

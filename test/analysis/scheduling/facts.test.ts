import { bundle, clusterWith, container, diagnosticsOf, pinned, workload } from '../checks/documents';
import { avoiding, NODE, onNodes, seeking, SIZE, spreading, termFor, ZONE } from './support/rules';

const found = (...documents: object[]) =>
  diagnosticsOf(...documents).map(({ severity, code }) => `${severity} ${code}`);
const open = clusterWith({ allocatable: SIZE, max: 2 });
const closed = { ...open, allPoolsListed: true };
const unpinned = (hosting: object, fields?: object) => pinned('web', { nodePool: null, ...hosting }, fields);
const RECREATE = { deployStrategy: 'Recreate' };
const GPU = 'nvidia.com/gpu';
const gpus = clusterWith({
  allocatable: { ...SIZE, [GPU]: 2 },
  taints: [{ key: GPU, effect: 'NoSchedule' }],
  max: 2,
});

describe('a pod without a pool', () => {
  test('gets an error if all pools are listed, a warning on evidence, and nothing beside a GPU pool alone', () => {
    const huge = unpinned({ memory: '500Gi' });
    expect([closed, open, gpus].map((cluster) => found(cluster, huge))).toEqual([
      ['error pod-exceeds-node'],
      ['warning pod-exceeds-node'],
      [],
    ]);
    expect(found(open, unpinned({ cpu: 4, minReplicas: 9 }))).toEqual([]);
  });

  test('that is too large is measured against the pools that it tolerates', () => {
    const nodePools = [
      ...closed.nodePools,
      { ...gpus.nodePools[0], name: 'gpu', nodeSelector: { pool: 'gpu' } },
    ];
    expect(diagnosticsOf({ ...closed, nodePools }, unpinned({ memory: '500Gi' }))).toMatchObject([
      { message: expect.stringContaining('a node of pool "main" has') },
    ]);
  });

  test('is doubted if its affinity names a listed pool, or its selector nearly does', () => {
    const selecting = (pool: string) => unpinned({}, { pod: { nodeSelector: { pool } } });
    expect(found(open, unpinned({ cpu: 4, minReplicas: 3 }, onNodes('pool', 'main')))).toEqual([
      'warning pool-over-capacity',
    ]);
    expect(['mian', 'main2', 'other'].map((pool) => found(open, selecting(pool)))).toEqual([
      ['warning pod-unschedulable'],
      [],
      [],
    ]);
  });
});

test('a label is absent only if all pools are listed, another gives it, and Kubernetes does not set it', () => {
  const other = {
    name: 'other',
    nodeSelector: { pool: 'other' },
    nodes: { labels: { disk: 'ssd', 'kubernetes.io/arch': 'arm64' } },
  };
  const asking = (key: string, value: string, cluster: object = closed) =>
    found({ ...cluster, nodePools: [...open.nodePools, other] }, pinned('web', {}, onNodes(key, value)));
  expect(asking('disk', 'ssd')).toEqual(['error pod-unschedulable']);
  expect(
    [
      asking('disk', 'ssd', open),
      asking('rack', 'r1'),
      asking('kubernetes.io/arch', 'arm64'),
      asking(ZONE, 'a'),
    ].flat(),
  ).toEqual([]);
});

test('a spread over a key that nothing gives is a warning once all pools are listed', () => {
  const web = (key: string) => pinned('web', {}, spreading(termFor('web', key)));
  expect([found(closed, web('zone')), found(open, web('zone')), found(closed, web(ZONE))]).toEqual([
    ['warning pod-unschedulable'],
    [],
    [],
  ]);
});

test('any placement error can be allowed', () => {
  const allow = { allow: ['pod-exceeds-node', 'pool-over-capacity'] };
  expect(found(closed, unpinned({ cpu: 5 }, allow))).toEqual([]);
  expect(found(closed, pinned('web', { cpu: 5 }, allow))).toEqual([]);
  expect(found(closed, pinned('web', { cpu: 4, minReplicas: 3 }, allow))).toEqual([]);
  const apart = avoiding(termFor('web', NODE));
  expect(found(open, pinned('web', { minReplicas: 3 }, apart))).toEqual(['error pool-over-capacity']);
  expect(found(open, pinned('web', { minReplicas: 3 }, { ...apart, ...allow }))).toEqual([]);
});

describe('a DaemonSet', () => {
  const agent = (podSpec: object = {}) =>
    bundle(
      workload('DaemonSet', 'agent', {
        nodeSelector: undefined,
        containers: [container('agent', { cpu: 1 })],
        ...podSpec,
      }),
    );
  const web = pinned('web', { cpu: '3500m', ...RECREATE });

  test('takes room on each node, also when it is external', () => {
    expect(diagnosticsOf(open, agent(), web)).toMatchObject([
      {
        severity: 'error',
        path: 'hosting.cpu',
        message: expect.stringContaining('1 goes to DaemonSet "agent"'),
      },
    ]);
    expect(found(open, { ...agent(), external: true }, web)).toEqual(['error pod-exceeds-node']);
  });

  test.each([{ 'kubernetes.io/os': 'windows' }, { rack: 'r1' }])(
    'takes none if it selects %j',
    (nodeSelector) => {
      expect(found(closed, agent({ nodeSelector }), web)).toEqual([]);
    },
  );
});

test('a Job needs room beside what always runs, but not beside another Job', () => {
  const job = (name: string, cpu: number) => ({
    ...workload(
      'Job',
      name,
      { restartPolicy: 'Never', containers: [container(name, { cpu })] },
      { selector: undefined },
    ),
    apiVersion: 'batch/v1',
  });
  const web = pinned('web', { cpu: 3, minReplicas: 2, ...RECREATE });
  expect(found(open, web, bundle(job('a', 1), job('b', 1), job('c', 1)))).toEqual([]);
  expect(diagnosticsOf(open, web, bundle(job('a', 2)))).toMatchObject([
    { severity: 'error', message: expect.stringContaining('Job "a" cannot fit beside what always runs') },
  ]);
});

test('a toleration that the cluster may add is a warning', () => {
  expect(found(gpus, pinned('model', { limits: { [GPU]: 1 } }))).toEqual(['warning taint-not-tolerated']);
  expect(found(gpus, pinned('web'))).toEqual(['error taint-not-tolerated']);
  expect(found(gpus, pinned('web', {}, { pod: { runtimeClassName: 'nvidia' } }))).toContain(
    'warning taint-not-tolerated',
  );
});

describe('an Argo Rollout', () => {
  const pod = { containers: [container('web', { cpu: 3 })] };
  const rollout = (spec: object) => ({
    ...workload('Rollout', 'web', pod, spec),
    apiVersion: 'argoproj.io/v1alpha1',
  });
  const canary = { canary: { maxUnavailable: 1 } };

  test('is placed, and a blue-green one needs room for a second set', () => {
    expect(found(open, bundle(rollout({ replicas: 3, strategy: canary })))).toEqual([
      'error pool-over-capacity',
    ]);
    expect(found(open, bundle(rollout({ replicas: 2, strategy: canary })))).toEqual([]);
    const three = clusterWith({ allocatable: SIZE, max: 3 });
    const active = {
      apiVersion: 'v1',
      kind: 'Service',
      metadata: { name: 'web' },
      spec: { ports: [{ port: 80 }] },
    };
    expect(
      found(
        three,
        bundle(active, rollout({ replicas: 2, strategy: { blueGreen: { activeService: 'web' } } })),
      ),
    ).toEqual(['warning rollout-cannot-surge']);
  });

  test('runs the template of its workloadRef, in place of that workload', () => {
    const workloadRef = { apiVersion: 'apps/v1', kind: 'Deployment', name: 'web', scaleDown: 'onsuccess' };
    const objects = (replicas: number) =>
      bundle(
        workload('Deployment', 'web', pod, { replicas: 2 }),
        rollout({ replicas, template: undefined, workloadRef, strategy: canary }),
      );
    expect(found(open, objects(2))).toEqual([]);
    expect(diagnosticsOf(open, objects(3))).toMatchObject([
      { code: 'pool-over-capacity', path: 'objects[1].spec.replicas' },
    ]);
  });
});

describe('a cluster too large to search', () => {
  const large = clusterWith({ allocatable: SIZE, max: 1000, zones: ['a', 'b', 'c'] });
  const many = (name: string, minReplicas: number, cpu: string, fields?: object) =>
    pinned(name, { minReplicas, cpu, ...RECREATE }, fields);

  test('is judged by its totals and its large pods', () => {
    expect(found(large, many('a', 500, '2100m'), many('b', 500, '2200m'))).toEqual([]);
    expect(found(large, many('a', 500, '2100m'), many('b', 501, '2200m'))).toEqual([
      'error pool-over-capacity',
    ]);
    expect(found(large, many('a', 1000, '3'), many('b', 1001, '1'))).toEqual(['error pool-over-capacity']);
  });

  test('still finds workloads that are tied to each other', () => {
    const filler = many('filler', 900, '1');
    const apart = (name: string, replicas: number) =>
      many(name, replicas, '1', avoiding(termFor(name, ZONE), termFor('a', ZONE)));
    expect(found(large, filler, apart('a', 2), apart('b', 1))).toEqual([]);
    expect(found(large, filler, apart('a', 2), apart('b', 2))).toEqual(['error pod-unschedulable']);
    const waiting = (name: string, other: string) => many(name, 90, '1', seeking(termFor(other, NODE)));
    expect(found(large, waiting('a', 'b'), waiting('b', 'a'))).toEqual(['error pod-unschedulable']);
  });

  test('still finds a rollout and a drain without room', () => {
    const web = (hosting: object) => pinned('web', { cpu: 2, minReplicas: 2000, ...hosting });
    expect(found(large, web({ maxUnavailable: 0 }))).toEqual(['warning rollout-cannot-surge']);
    expect(found(large, web({ pdb: { maxUnavailable: 1 } }))).toEqual(['warning pdb-blocks-drain']);
    expect(found(large, web({ pdb: { maxUnavailable: 2 } }))).toEqual([]);
  });
});

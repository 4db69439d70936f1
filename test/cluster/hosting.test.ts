import { build, objectsOf } from '../support/fleet';
import { ref } from './support/client';
import { useControlPlane } from './support/control-plane';
import { addNodes, evict, isUnschedulable, rolledOut, runKubelets } from './support/nodes';
import { Application, APPLY_MODES, type ApplyMode } from './support/sync';
import { eventually } from './support/wait';

const GPU = 'nvidia.com/gpu';
const SPOT = { key: 'spot', value: 'yes', effect: 'NoSchedule' };
const POOLS = [
  { name: 'general', nodeSelector: { pool: 'general' }, nodes: { max: 2 } },
  { name: 'spot', nodeSelector: { pool: 'spot' }, tolerations: [SPOT], nodes: { max: 2, taints: [SPOT] } },
  { name: 'gpu', nodeSelector: { pool: 'gpu' }, nodes: { max: 1, allocatable: { [GPU]: 1 } } },
];

const cluster = useControlPlane();
beforeAll(() => Promise.all(POOLS.map((pool) => addNodes(cluster, pool))));

let namespaces = 0;

/** One resource, `web`, in a namespace of its own, taken through config changes by one GitOps tool. */
function service(mode: ApplyMode) {
  const namespace = `team-${++namespaces}`;
  const application = new Application(cluster, mode);
  const sync = async (hosting: object, fields: object = {}) => {
    const web = { kind: 'Resource', name: 'web', namespace, image: 'app:1', hosting, ...fields };
    const fleet = build([{ kind: 'Cluster', name: 'main', nodePools: POOLS }, web]);
    expect(await application.sync(objectsOf(fleet, 'main'))).toEqual([]);
    return fleet.diagnostics.map(({ code }) => code);
  };
  const settle = () => rolledOut(cluster, namespace, 'web');
  return {
    namespace,
    sync,
    settle,
    retire: () => application.sync([]),
    live: (apiVersion: string, kind: string) => cluster.get(ref(apiVersion, kind, namespace, 'web')),
    /** Syncs a config that has no findings, and returns the pods once they have rolled out. */
    async deploy(hosting: object, fields?: object) {
      expect(await sync(hosting, fields)).toEqual([]);
      return settle();
    },
  };
}

const namesOf = (objects: any[]) => objects.map(({ metadata }) => metadata.name).sort();
const poolsOf = (pods: any[]) =>
  [...new Set(pods.map(({ spec }) => spec.nodeName.replace(/-\d+$/, '')))].sort();

describe.each(APPLY_MODES)('under %s-side apply', (mode) => {
  test('a budget of 2 of 3 lets one pod go, and once cleared is pruned and stops none', async () => {
    const web = service(mode);
    const pods = await web.deploy({ minReplicas: 3, pdb: { minAvailable: 2 } });
    await eventually(async () => {
      expect((await web.live('policy/v1', 'PodDisruptionBudget')).status.disruptionsAllowed).toBe(1);
    });
    expect([await evict(cluster, pods[0]), await evict(cluster, pods[1])]).toEqual([201, 429]);

    await web.sync({ minReplicas: 3, pdb: null });
    expect(await web.live('policy/v1', 'PodDisruptionBudget')).toBeUndefined();
    expect(await evict(cluster, pods[1])).toBe(201);
  });

  test('Rolling to Recreate and back, replicas and budgets make no new ReplicaSet', async () => {
    const web = service(mode);
    const first = await web.deploy({ minReplicas: 2 });
    const strategy = async () => (await web.live('apps/v1', 'Deployment')).spec.strategy;

    await web.deploy({ minReplicas: 2, deployStrategy: 'Recreate' });
    expect(await strategy()).toEqual({ type: 'Recreate' });
    await web.deploy({ minReplicas: 2, deployStrategy: 'Rolling', maxSurge: 1 });
    expect(await strategy()).toEqual({
      type: 'RollingUpdate',
      rollingUpdate: { maxSurge: 1, maxUnavailable: '25%' },
    });
    await web.deploy({ minReplicas: 4, pdb: { minAvailable: 2 } });
    const last = await web.deploy({ minReplicas: 4, pdb: { maxUnavailable: 1 } });

    expect(last).toHaveLength(4);
    expect(namesOf(last)).toEqual(expect.arrayContaining(namesOf(first)));
    expect(await cluster.list('apps/v1', 'ReplicaSet', web.namespace)).toHaveLength(1);
  });

  test('a pool change moves the pods, on the same image', async () => {
    const web = service(mode);
    expect(poolsOf(await web.deploy({ minReplicas: 4, nodePool: 'general' }))).toEqual(['general']);
    const moved = await web.deploy({ minReplicas: 4, nodePool: 'spot' });
    expect(poolsOf(moved)).toEqual(['spot']);
    expect(moved.map(({ spec }) => spec.containers[0].image)).toEqual(Array(4).fill('app:1'));
    expect(poolsOf(await web.deploy({ minReplicas: 10 }))).not.toContain('spot');
  });

  test('retiring a resource prunes its Deployment, and keeps its claim and namespace', async () => {
    const web = service(mode);
    const spec = { accessModes: ['ReadWriteOnce'], resources: { requests: { storage: '1Gi' } } };
    await web.deploy(
      {},
      { objects: [{ apiVersion: 'v1', kind: 'PersistentVolumeClaim', metadata: { name: 'web' }, spec }] },
    );
    await web.retire();

    expect(await web.live('apps/v1', 'Deployment')).toBeUndefined();
    expect((await web.live('v1', 'PersistentVolumeClaim')).metadata.deletionTimestamp).toBeUndefined();
    expect((await cluster.get(ref('v1', 'Namespace', undefined, web.namespace))).status.phase).toBe('Active');
  });

  test('an object too large for client-side apply still syncs', async () => {
    const web = service(mode);
    const map = {
      apiVersion: 'v1',
      kind: 'ConfigMap',
      metadata: { name: 'web' },
      data: { text: 'x'.repeat(300_000) },
    };
    const plain = await cluster.kubectl(['apply', '--namespace=default', '-f', '-'], JSON.stringify(map));
    expect(plain.stderr).toContain('Too long');

    await web.deploy({}, { objects: [map] });
    expect((await web.live('v1', 'ConfigMap')).data).toEqual(map.data);
  });
});

test('a rollout that is warned of does stall, and the remedy in the hint ends it', async () => {
  const web = service('server');
  const hosting = { nodePool: 'gpu', limits: { [GPU]: 1 } };
  expect(await web.sync(hosting)).toEqual(['rollout-cannot-surge']);
  await web.settle();

  await web.sync(hosting, { image: 'app:2' });
  await eventually(async () => {
    await runKubelets(cluster, web.namespace);
    const pods = await cluster.list('v1', 'Pod', web.namespace);
    const states = pods.map(
      (pod) => `${pod.spec.containers[0].image} ${isUnschedulable(pod) ? 'has no node' : pod.status.phase}`,
    );
    expect(states.sort()).toEqual(['app:1 Running', 'app:2 has no node']);
  });

  const [pod] = await web.deploy({ ...hosting, maxUnavailable: 1 }, { image: 'app:2' });
  expect(pod.spec.containers[0].image).toBe('app:2');
});

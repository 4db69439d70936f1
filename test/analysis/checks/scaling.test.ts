import { bundle, clusterWith, container, diagnosticsOf, findings, pinned, workload } from './documents';

const RECREATE = { deployStrategy: 'Recreate' };
const twoNodes = clusterWith({ allocatable: { cpu: 4 }, max: 2 });

describe('autoscaler-over-capacity', () => {
  const web = (maxReplicas: number, fields?: object) => pinned('web', { cpu: 1, maxReplicas }, fields);

  test('warns when the maximum does not fit', () => {
    expect(findings(twoNodes, web(8))).toEqual([]);
    expect(findings(twoNodes, web(9))).toEqual(['autoscaler-over-capacity hosting.maxReplicas']);
    expect(findings(twoNodes, web(9, { allow: ['autoscaler-over-capacity'] }))).toEqual([]);
  });

  test('counts the other pods on the pool', () => {
    expect(findings(twoNodes, web(8), pinned('db', { cpu: 1 }))).toEqual([
      'autoscaler-over-capacity hosting.maxReplicas',
    ]);
  });

  test('names a number of replicas that gives no warning', () => {
    const sixteen = clusterWith({ allocatable: { cpu: 4 }, max: 4 });
    const half = pinned('db', { cpu: '500m' });
    expect(diagnosticsOf(sixteen, web(30), half)[0]!.message).toMatch(
      /beside the other pods.*room for only 15,/,
    );
    expect(findings(sixteen, web(15), half)).toEqual([]);
    expect(diagnosticsOf(sixteen, web(30))[0]!.message).toMatch(/30 replicas on pool.*room for only 16,/);
  });

  test('counts a DaemonSet in that number, as the error for too many replicas does', () => {
    const agent = bundle(
      workload('DaemonSet', 'agent', { containers: [container('agent', { cpu: '500m' })] }),
    );
    for (const resource of [web(30), pinned('web', { cpu: 1, minReplicas: 30 })])
      expect(diagnosticsOf(twoNodes, resource, agent)[0]!.message).toMatch(
        /room for only 6,.*"agent" on each node/,
      );
  });

  test('autoscalers that fit only one at a time are one warning, on the pool', () => {
    const api = pinned('api', { cpu: 1, maxReplicas: 5 });
    expect(findings(twoNodes, web(5), api)).toEqual(['autoscaler-over-capacity nodePools[0].nodes.max']);
    expect(findings(twoNodes, web(5, { allow: ['autoscaler-over-capacity'] }), api)).toEqual([]);
  });

  test("takes an external autoscaler's counts, from 0", () => {
    const worker = pinned('worker', { cpu: 1, autoscaler: 'external', minReplicas: 0, maxReplicas: 9 });
    expect(findings(twoNodes, worker)).toEqual(['autoscaler-over-capacity hosting.maxReplicas']);
  });

  test('takes the counts of an HPA in a Bundle', () => {
    const scaleTargetRef = { apiVersion: 'apps/v1', kind: 'Deployment', name: 'web' };
    const hpa = {
      apiVersion: 'autoscaling/v2',
      kind: 'HorizontalPodAutoscaler',
      metadata: { name: 'own' },
      spec: { scaleTargetRef, maxReplicas: 9 },
    };
    expect(findings(twoNodes, pinned('web', { cpu: 1, autoscaler: 'external' }), bundle(hpa))).toEqual([
      'autoscaler-over-capacity objects[0].spec.maxReplicas',
    ]);
  });
});

describe('autoscaler-without-request', () => {
  const WARNING = ['autoscaler-without-request hosting.maxReplicas'];
  const web = (hosting: object, fields?: object) => pinned('web', { maxReplicas: 3, ...hosting }, fields);

  test('needs a CPU request or limit', () => {
    expect(findings(clusterWith(), web({}))).toEqual(WARNING);
    expect(findings(clusterWith(), web({ limits: { cpu: 1 } }))).toEqual([]);
  });

  test('names a sidecar that has none, but not an init container', () => {
    const initContainers = [container('migrate'), container('proxy', undefined, { restartPolicy: 'Always' })];
    expect(diagnosticsOf(clusterWith(), web({ cpu: 1 }, { pod: { initContainers } }))).toMatchObject([
      { message: expect.stringContaining('container "proxy" has none') },
    ]);
  });

  test('spares other metrics, external autoscalers and a default from a LimitRange', () => {
    const metrics = [
      { type: 'Resource', resource: { name: 'cpu', target: { type: 'AverageValue', averageValue: '1' } } },
    ];
    const limits = [{ type: 'Container', defaultRequest: { cpu: '100m' } }];
    const limitRange = {
      apiVersion: 'v1',
      kind: 'LimitRange',
      metadata: { name: 'sizes' },
      spec: { limits },
    };
    expect(
      findings(clusterWith(), web({}, { patches: { HorizontalPodAutoscaler: { spec: { metrics } } } })),
    ).toEqual([]);
    expect(findings(clusterWith(), web({ autoscaler: 'external' }))).toEqual([]);
    expect(findings(clusterWith(), web({}), bundle(limitRange))).toEqual([]);
  });
});

describe('rollout-cannot-surge', () => {
  const gpus = (max: number) => clusterWith({ allocatable: { 'nvidia.com/gpu': 1 }, max });
  const model = (hosting: object = {}, name = 'model') =>
    pinned(name, { limits: { 'nvidia.com/gpu': 1 }, ...hosting });
  const codes = (...documents: object[]) => diagnosticsOf(...documents).map(({ code }) => code);

  test('one replica that holds the only GPU cannot roll', () => {
    expect(codes(gpus(1), model())).toEqual(['rollout-cannot-surge']);
    expect(codes(gpus(2), model())).toEqual([]);
  });

  test('25% is no pod of 3, and one pod of 4', () => {
    expect(codes(gpus(3), model({ minReplicas: 3 }))).toEqual(['rollout-cannot-surge']);
    expect(codes(gpus(4), model({ minReplicas: 4 }))).toEqual([]);
  });

  test('the spare node may be taken by another resource', () => {
    expect(findings(gpus(2), model({ maxUnavailable: 0 }), model(RECREATE, 'other'))).toEqual([
      'rollout-cannot-surge hosting.maxUnavailable',
    ]);
  });

  test.each([RECREATE, { maxUnavailable: 1 }, { maxSurge: 0 }])('%j needs no room', (hosting) => {
    expect(codes(gpus(1), model(hosting))).toEqual([]);
  });
});

describe('rolling-with-rwo-volume', () => {
  const claim = (...accessModes: string[]) => ({
    apiVersion: 'v1',
    kind: 'PersistentVolumeClaim',
    metadata: { name: 'data' },
    spec: { accessModes, resources: { requests: { storage: '1Gi' } } },
  });
  const pod = { volumes: [{ name: 'data', persistentVolumeClaim: { claimName: 'data' } }] };
  const db = (hosting: object, ...modes: string[]) =>
    pinned('db', hosting, { pod, objects: [claim(...modes)] });

  test.each(['ReadWriteOnce', 'ReadWriteOncePod'])('warns of Rolling with %s', (mode) => {
    expect(findings(clusterWith(), db({ deployStrategy: 'Rolling' }, mode))).toEqual([
      'rolling-with-rwo-volume hosting.deployStrategy',
    ]);
  });

  test('finds the claim in a Bundle of the same namespace only', () => {
    const elsewhere = { ...bundle(claim('ReadWriteOnce')), namespace: 'other' };
    expect(findings(clusterWith(), pinned('db', {}, { pod }), bundle(claim('ReadWriteOnce')))).toHaveLength(
      1,
    );
    expect(findings(clusterWith(), pinned('db', {}, { pod }), elsewhere)).toEqual([
      'missing-reference pod.volumes[0].persistentVolumeClaim.claimName',
    ]);
  });

  test.each([
    ['its volumeName', { volumeName: 'share' }, {}],
    ["the volume's claimRef", {}, { claimRef: { namespace: 'shop', name: 'data' } }],
    ['its selector', { selector: { matchLabels: { use: 'share' } } }, {}],
  ])('spares a claim that %s ties to an NFS volume', (_, ofClaim, ofVolume) => {
    const warningsOn = (disk: object, mode = 'ReadWriteOnce', tie: object = ofClaim) => {
      const volume = {
        apiVersion: 'v1',
        kind: 'PersistentVolume',
        metadata: { name: 'share', labels: { use: 'share' } },
        spec: { capacity: { storage: '1Gi' }, accessModes: [mode], ...disk },
      };
      const objects = [volume, { ...claim(mode), spec: { ...claim(mode).spec, ...tie } }];
      return findings(clusterWith(), pinned('db', {}, { namespace: 'shop', pod, objects }));
    };
    const nfs = { nfs: { server: 'files.example.com', path: '/data' } };
    const warning = [expect.stringContaining('rolling-with-rwo-volume')];

    expect(warningsOn({ ...nfs, ...ofVolume })).toEqual([]);
    expect(warningsOn({ csi: { driver: 'ebs.csi.aws.com', volumeHandle: 'a' }, ...ofVolume })).toEqual(
      warning,
    );
    expect(warningsOn({ ...nfs, ...ofVolume }, 'ReadWriteOncePod')).toEqual(warning);
    expect(warningsOn(nfs, 'ReadWriteOnce', {})).toEqual(warning);
  });

  test('warns of several pods under Recreate too, unless they are held to one node', () => {
    const several = { ...RECREATE, minReplicas: 3 };
    expect(findings(clusterWith(), db(several, 'ReadWriteOnce'))).toEqual([
      'rolling-with-rwo-volume hosting.minReplicas',
    ]);
    expect(findings(clusterWith(), db(several, 'ReadWriteOnce', 'ReadOnlyMany'))).toEqual([]);
    const onOneNode = { ...pod, nodeSelector: { 'kubernetes.io/hostname': 'a' } };
    expect(
      findings(clusterWith(), pinned('db', several, { pod: onOneNode, objects: [claim('ReadWriteOnce')] })),
    ).toEqual([]);
  });

  test('spares Recreate, one replica with no surge, and a shared volume', () => {
    expect(findings(clusterWith(), db(RECREATE, 'ReadWriteOnce'))).toEqual([]);
    expect(findings(clusterWith(), db({ maxSurge: 0, maxUnavailable: 1 }, 'ReadWriteOnce'))).toEqual([]);
    expect(findings(clusterWith(), db({}, 'ReadWriteOnce', 'ReadWriteMany'))).toEqual([]);
  });
});

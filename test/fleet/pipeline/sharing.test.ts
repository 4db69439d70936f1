import { build, findingsOf, objectOf, objectsOf } from '../../support/fleet';

const cluster = (name: string, defaults: object) => ({ kind: 'Cluster', name, defaults });
const WEB = { kind: 'Resource', name: 'web', image: 'web:1', clusters: 'all', ports: [{ port: 80 }] };

test('clusters with defaults of their own share each object that comes out the same', () => {
  const small = { hosting: { cpu: '100m' } };
  const fleet = build([cluster('a', small), cluster('b', small), cluster('c', { hosting: { cpu: 2 } }), WEB]);
  expect(objectOf(fleet, 'Deployment', 'b')).toBe(objectOf(fleet, 'Deployment', 'a'));
  expect(objectOf(fleet, 'Service', 'c')).toBe(objectOf(fleet, 'Service', 'a'));
  const cpuOn = (name: string) =>
    objectOf(fleet, 'Deployment', name).spec.template.spec.containers[0].resources.requests.cpu;
  expect(['a', 'b', 'c'].map(cpuOn)).toEqual(['100m', '100m', '2']);
});

test("a mistake in a shared object is reported at each cluster's own line", () => {
  const defaults = { pod: { hostname: 'Not_A_Label' } };
  const fleet = build([cluster('a', defaults), cluster('b', defaults), WEB]);
  expect(objectOf(fleet, 'Deployment', 'b')).toBe(objectOf(fleet, 'Deployment', 'a'));
  expect(findingsOf(fleet)).toEqual(['invalid-value 0.json:6', 'invalid-value 1.json:6']);
});

test('a cluster gets the same bytes with or without one that differs only in the order of keys', () => {
  const patch = (data: object) => ({ patches: { Deployment: { metadata: { annotations: data } } } });
  const [first, second] = [cluster('a', patch({ x: '1', y: '2' })), cluster('b', patch({ y: '2', x: '1' }))];
  const textOf = (documents: object[], name: string) => JSON.stringify(objectsOf(build(documents), name));
  expect(textOf([first, second, WEB], 'b')).toBe(textOf([second, WEB], 'b'));
  expect(textOf([first, second, WEB], 'b')).not.toBe(textOf([first, second, WEB], 'a'));
});

test('a namespace that one cluster writes out stays, where another only guessed the same', () => {
  const widget = (metadata: object) => ({ apiVersion: 'example.com/v1', kind: 'Widget', metadata });
  const definition = {
    apiVersion: 'apiextensions.k8s.io/v1',
    kind: 'CustomResourceDefinition',
    metadata: { name: 'widgets.example.com' },
    spec: { group: 'example.com', scope: 'Cluster', names: { kind: 'Widget', plural: 'widgets' } },
  };
  const overrides = {
    a: { objects: [widget({ name: 'cart' })] },
    b: { objects: [widget({ name: 'cart', namespace: 'default' })] },
  };
  const fleet = build([
    cluster('a', {}),
    cluster('b', {}),
    { kind: 'Bundle', name: 'crds', clusters: 'all', external: true, objects: [definition] },
    { ...WEB, overrides },
  ]);
  const namespaceOn = (name: string) => objectOf(fleet, 'Widget', name).metadata.namespace;
  expect(['a', 'b'].map(namespaceOn)).toEqual([undefined, 'default']);
});

describe('pools of one name', () => {
  const hosted = {
    ...WEB,
    hosting: { nodePool: 'main' },
    workers: { mail: { hosting: { nodePool: 'spot' } } },
  };
  const withPools = (name: string, main: object, spot: object = {}) => ({
    kind: 'Cluster',
    name,
    nodePools: [
      { name: 'main', nodeSelector: { pool: 'main' }, ...main },
      { name: 'spot', nodeSelector: { pool: 'spot' }, ...spot },
    ],
  });

  test('that differ only in their nodes give one file, which is judged against each', () => {
    const nodes = (cpu: number) => ({ nodes: { allocatable: { cpu } } });
    const large = { ...hosted, hosting: { nodePool: 'main', cpu: 3 } };
    const fleet = build([withPools('a', nodes(4)), withPools('b', nodes(2)), large]);
    const [onA, onB] = fleet.clusters.map(({ manifestFiles }) => manifestFiles[0]);
    expect(onB).toBe(onA);
    expect(fleet.diagnostics).toMatchObject([{ code: 'pod-exceeds-node', clusters: ['b'] }]);
  });

  test.each([
    [{ nodeSelector: { pool: 'other' } }, {}],
    [{ tolerations: [{ key: 'gpu', operator: 'Exists' }] }, {}],
    [{}, { nodeSelector: { pool: 'other' } }],
  ])('that differ by %j and %j give each cluster its own pods, under the same defaults', (main, spot) => {
    const defaults = { env: { MODE: 'on' } };
    const [first, second] = [
      { ...withPools('a', {}), defaults },
      { ...withPools('b', main, spot), defaults },
    ];
    const together = build([first, second, hosted]);
    expect(objectsOf(together, 'b')).toEqual(objectsOf(build([second, hosted]), 'b'));
    expect(objectsOf(together, 'b')).not.toEqual(objectsOf(together, 'a'));
  });
});

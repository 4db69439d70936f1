import fs from 'node:fs';
import path from 'node:path';
import { buildFleet } from '../../../src/fleet/pipeline/build';
import { objectsOf, projectIn } from '../../support/fleet';
import { readTree, tempRepo } from '../../support/repo';
import { tidied } from '../tidy/support';
import { autoscaler, budget, deployment, importing, importInto, service } from './support';

const PROVEN = 'nothing restarts, and no spec changes';
const CLUSTERS = ['dev', 'staging', 'prod'];
const THREE_CLUSTERS = Object.fromEntries(
  CLUSTERS.map((name) => [`config/${name}.yaml`, `kind: Cluster\nname: ${name}\n`]),
);
const IMAGE = 'example.com/shop:v737';

const envOf = (values: object) => Object.entries(values).map(([name, value]) => ({ name, value }));
const inRelease = (object: any, release = 'shop') => ({
  ...object,
  metadata: { ...object.metadata, labels: { 'app.kubernetes.io/instance': release } },
});
const app = (name: string, container: object = {}, pod: object = {}) =>
  deployment(name, { spec: { replicas: 2 }, container: { image: IMAGE, ...container }, pod });

/** A CronJob if it has a schedule, and otherwise a hook. */
function job(name: string, schedule?: string, container: object = {}, pod: object = {}): any {
  const { template } = app(name, container, { restartPolicy: 'Never', ...pod }).spec;
  const annotations = { 'argocd.argoproj.io/hook': 'PreSync' };
  return schedule
    ? {
        apiVersion: 'batch/v1',
        kind: 'CronJob',
        metadata: { name },
        spec: { schedule, jobTemplate: { spec: { template } } },
      }
    : { apiVersion: 'batch/v1', kind: 'Job', metadata: { name, annotations }, spec: { template } };
}

const merge = (dir: string, cluster: string, objects: object[], ...args: string[]) =>
  importInto(
    dir,
    ['-', '--cluster', cluster, '--merge', ...args],
    objects.map((each) => JSON.stringify(each)).join('\n---\n'),
  );

describe('a service', () => {
  const env = [
    { name: 'RELEASE', value: 'v737' },
    { name: 'DSN', valueFrom: { secretKeyRef: { name: 'sentry', key: 'dsn' } } },
  ];
  const shop = [
    app('shop', { env }),
    service('shop', 'shop'),
    app('shop-mail', { env, args: ['mail'] }),
    budget('shop-mail', { maxUnavailable: 1 }),
    job('shop-migrate', undefined, { env: env.toReversed() }),
    job('shop-report', '0 2 * * *', { image: 'example.com/tools:1', args: ['--of', 'v737'] }),
    {
      apiVersion: 'external-secrets.io/v1',
      kind: 'ExternalSecret',
      metadata: { name: 'sentry' },
      spec: {
        secretStoreRef: { kind: 'ClusterSecretStore', name: 'vault' },
        dataFrom: [{ extract: { key: 'a' } }],
      },
    },
  ];

  test('is one Resource, and its release is one line', async () => {
    const result = await importing(shop);
    expect(result.stdout).toContain(PROVEN);
    expect(result.stderr).toContain('berth tidy');
    expect(result.written).toEqual(['config/resources/shop.yaml']);
    expect(result.config('resources/shop')).toMatchObject({
      workers: { mail: { args: ['mail'], hosting: { pdb: { maxUnavailable: 1 } } } },
      jobs: { migrate: { envOrder: ['DSN'] }, report: { schedule: '0 2 * * *', env: null } },
      objects: [{ kind: 'ExternalSecret' }],
    });
    const text = result.text('resources/shop');
    expect(text.match(/v737/g)).toHaveLength(1);
    const before = JSON.stringify(result.output());
    fs.writeFileSync(path.join(result.dir, 'config/resources/shop.yaml'), text.replace('v737', 'v738'));
    expect(JSON.stringify(result.output())).toBe(before.replaceAll('v737', 'v738'));
  });

  test('leaves apart a canary, another release, and a Job that would bring sync waves', async () => {
    const canary = app('shop-canary');
    canary.spec.template.metadata.labels.tier = 'web';
    const main = app('shop');
    main.spec.template.metadata.labels.tier = 'web';
    const once = { ...job('shop-seed'), metadata: { name: 'shop-seed' } };
    const web = service('shop', '', { selector: { tier: 'web' } });
    const result = await importing([main, canary, web, once, inRelease(app('shop-eu'), 'eu'), app('blog')]);
    expect(result.stdout).toContain(PROVEN);
    expect(result.written.map((file) => path.basename(file, '.yaml'))).toEqual([
      'shop-seed',
      'blog',
      'shop-canary',
      'shop-eu',
      'shop',
    ]);
  });

  test.each([
    ['a short tag', { image: 'example.com/shop:v1', env: envOf({ API: 'v1' }) }, {}],
    ['part of a longer word', { env: envOf({ A: 'v7371', B: '/v737/', C: 'other:v737' }) }, {}],
    ['input that has such text', { env: envOf({ A: 'v737', B: '$' + '{vars.x}' }) }, {}],
    [
      'a config that has such text',
      { env: envOf({ A: 'v737' }) },
      { 'config/old.yaml': 'kind: Resource\nname: old\nclusters: all\nimage: a:1\nargs: ["${vars.x}"]\n' },
    ],
  ])('gets no variable for %s', async (_, container, files) => {
    const result = await importing([app('shop', container)], {
      files: { 'config/prod.yaml': 'kind: Cluster\nname: prod\n', ...files },
    });
    expect(result.stdout).toContain(PROVEN);
    expect(result.text('resources/shop')).not.toMatch(/berth\.|^vars/m);
  });

  test('has its variables and volumes once, whatever their order on each cluster', async () => {
    const dir = tempRepo(THREE_CLUSTERS);
    const volumes = (...names: string[]) => ({ volumes: names.map((name) => ({ name, emptyDir: {} })) });
    await merge(dir, 'dev', [
      app('shop', { env: envOf({ A: 'a', B: 'b', C: 'c' }) }, volumes('x', 'y', 'z')),
    ]);
    const result = await merge(dir, 'prod', [
      app('shop', { env: envOf({ B: 'b', A: 'a', C: 'c' }) }, volumes('x', 'z', 'y')),
    ]);
    expect(result.stdout).toContain(PROVEN);
    const [moved, deleted] = [
      { name: 'y', emptyDir: {} },
      { name: 'y', $patch: 'delete' },
    ];
    expect(result.config('resources/shop').overrides).toEqual({
      prod: { envOrder: ['B'], pod: { volumes: [deleted, moved] } },
    });
  });

  test('keeps a workload in the Resource that an earlier import gave it', async () => {
    const dir = tempRepo(THREE_CLUSTERS);
    await merge(dir, 'dev', [app('shop')]);
    await merge(dir, 'dev', [app('shop-mail')]);
    const result = await merge(dir, 'prod', [app('shop'), app('shop-mail')]);
    expect(result.stdout).toContain(PROVEN);
    expect(result.config('resources/shop').workers).toBeUndefined();
    expect(result.config('resources/shop-mail').clusters).toEqual(['dev', 'prod']);
  });

  test('does not come to a cluster that runs only its worker', async () => {
    const dir = tempRepo(THREE_CLUSTERS);
    await merge(dir, 'dev', [app('shop'), app('shop-mail')]);
    const result = await merge(dir, 'prod', [app('shop-mail')]);
    expect(result.output('prod').map(({ metadata }) => metadata.name)).toEqual(['shop-mail']);
  });
});

test("the cluster's own version and allow list judge the input", async () => {
  const input = [app('shop', { newInKubernetes: true })];
  const on = (fields: string) => ({
    files: { 'config/prod.yaml': `kind: Cluster\nname: prod\n${fields}\n` },
  });
  expect((await importing(input, on(''))).stderr).toContain('unknown-field');
  const newer = await importing(input, on('kubernetesVersion: "1.36"'));
  expect(newer.find('Deployment', 'shop').spec.template.spec.containers[0].newInKubernetes).toBe(true);

  const leaky = [app('shop', { env: envOf({ DB_PASSWORD: 'hunter2-Xk9fj3' }) })];
  expect((await importing(leaky, on(''))).written).toEqual([]);
  expect((await importing(leaky, on('allow: [secret-in-git]'))).stdout).toContain(PROVEN);
});

test('warnings of one cause are shown once', async () => {
  const envFrom = [{ configMapRef: { name: 'absent' } }];
  const { stderr } = await importing(['a', 'b', 'c', 'd', 'e'].map((name) => app(name, { envFrom })));
  expect(stderr.match(/warning missing-reference/g)).toHaveLength(1);
  expect(stderr).toContain('More of the same: 4 missing-reference.');
});

/** A release as a chart renders it. `kept` decides what all clusters share, and `varied` where this one differs. */
function randomRelease(name: string, kept: () => number, varied: () => number): any[] {
  const draw = () => {
    const [usual, own, isOwn] = [kept(), varied(), varied() < 0.15];
    return isOwn ? own : usual;
  };
  const pick = <T>(...choices: T[]) => choices[Math.floor(draw() * choices.length)] as T;
  const some = <T>(items: T[]) =>
    items
      .map((item, index) => ({ item, isIn: draw() < 0.75, at: index + (draw() < 0.2 ? -2.5 : 0) }))
      .filter(({ isIn }) => isIn)
      .sort((a, b) => a.at - b.at)
      .map(({ item }) => item);
  const orNone = <T>(list: T[]) => (list.length > 0 ? list : undefined);
  const tag = pick('v101', '1.2.3', 'latest');
  const image = `example.com/${name}:${tag}`;
  const locked = { allowPrivilegeEscalation: false, capabilities: { drop: ['ALL'] } };
  const parts = (): [object, object] => {
    const volumes = some([
      { name: 'conf', configMap: { name } },
      { name: 'tmp', emptyDir: {} },
      { name: 'keys', secret: { secretName: name } },
    ]);
    const container = {
      image: pick(image, image, image, 'example.com/tools:2'),
      command: pick(undefined, ['run'], ['work']),
      args: pick(undefined, ['-v'], ['--release', tag]),
      env: orNone(
        some(envOf({ MODE: pick('on', '010'), RELEASE: tag, EMPTY: 'null', URL: `http://${name}` })),
      ),
      resources: pick(
        undefined,
        { requests: { cpu: '100m' } },
        { requests: { cpu: '200m' }, limits: { memory: '1Gi' } },
      ),
      securityContext: pick(undefined, locked, locked, { ...locked, readOnlyRootFilesystem: true }),
      volumeMounts: orNone(volumes.map((each) => ({ name: each.name, mountPath: `/${each.name}` }))),
    };
    const pod = {
      volumes: orNone(volumes),
      serviceAccountName: pick(undefined, name),
      nodeSelector: pick(undefined, { pool: 'a' }),
      initContainers: pick(undefined, undefined, [{ name: 'setup', image, securityContext: locked }]),
      securityContext: pick(undefined, { runAsNonRoot: true, seccompProfile: { type: 'RuntimeDefault' } }),
    };
    return [container, pod];
  };
  const worker = app(`${name}-mail`, ...parts());
  const [main] = worker.spec.template.spec.containers;
  if (draw() < 0.3) worker.spec.template.spec.containers.push({ ...main, name: 'bulk', command: ['bulk'] });
  const isScaled = draw() < 0.5;
  const cpu = {
    type: 'Resource',
    resource: { name: 'cpu', target: { type: 'AverageValue', averageValue: '50m' } },
  };
  const scaler = autoscaler(`${name}-mail`, { minReplicas: 2, maxReplicas: pick(3, 4), metrics: [cpu] });
  if (isScaled) delete worker.spec.replicas;
  const optional = some([
    [service(name, name)],
    [worker, ...(isScaled ? [scaler] : []), ...some([budget(`${name}-mail`, { maxUnavailable: 1 })])],
    [job(`${name}-migrate`, undefined, ...parts())],
    [job(`${name}-report`, pick('0 2 * * *', '5 * * * *'), ...parts())],
    [job(`${name}-purge`, '0 3 * * *', ...parts())],
    [{ apiVersion: 'v1', kind: 'ConfigMap', metadata: { name }, data: { a: pick('# x\n', tag) } }],
  ]);
  return [app(name, ...parts()), ...optional.flat()].map((object) => inRelease(object, name));
}

function seeded(seed: number): () => number {
  let state = seed * 7919 + 1;
  return () => (state = (state * 48_271) % 2_147_483_647) / 2_147_483_647;
}

/** Written apart from the importer's own comparison: Berth may add its labels, and spell out the default strategy. */
function essence(object: any): any {
  const { labels, namespace, ...metadata } = object.metadata;
  const copy = JSON.parse(JSON.stringify({ ...object, metadata }));
  copy.metadata.release = labels?.['app.kubernetes.io/instance'];
  if (copy.spec?.strategy?.rollingUpdate?.maxSurge === '25%') delete copy.spec.strategy;
  return copy;
}

test.each([1, 2, 3, 4, 5])('import and merge change no object (seed %i)', async (seed) => {
  const dir = tempRepo(THREE_CLUSTERS);
  const inputFor = (index: number) =>
    ['shop', 'blog', 'wiki'].flatMap((name, number) =>
      randomRelease(name, seeded(seed * 10 + number), seeded(seed * 1000 + index * 10 + number)),
    );
  const byName = (objects: any[]) =>
    Object.fromEntries(objects.map((object) => [`${object.kind} ${object.metadata.name}`, essence(object)]));
  const inputs = new Map<string, any[]>();
  // The last step refreshes a cluster from newer input.
  for (const [index, cluster] of [...CLUSTERS, 'staging'].entries()) {
    inputs.set(cluster, inputFor(index));
    const result = await merge(dir, cluster, inputFor(index), '--missing', 'remove');
    expect(result.stdout + result.stderr).toContain(PROVEN);
    const fleet = buildFleet(projectIn(dir));
    for (const [name, input] of inputs) {
      const output = byName(objectsOf(fleet, name));
      const wanted = byName(input);
      // A refresh leaves alone a document of which the input shows nothing.
      const shown =
        index < CLUSTERS.length
          ? output
          : Object.fromEntries(Object.keys(wanted).map((key) => [key, output[key]]));
      expect(shown).toEqual(wanted);
    }
  }
  expect(Object.values(readTree(dir)).join('')).toMatch(/^(workers|jobs):/m);
  expect((await merge(dir, 'prod', inputFor(2))).written).toEqual([]);
});

test.each([6, 7, 8])('tidy changes no object of an imported fleet (seed %i)', async (seed) => {
  const dir = tempRepo(THREE_CLUSTERS);
  // Releases of one chart draw alike, so that there is something to share.
  const inputFor = (index: number) =>
    ['shop', 'blog', 'wiki', 'chat', 'docs', 'maps'].flatMap((name, number) =>
      randomRelease(
        name,
        seeded(seed * 10 + (number < 4 ? 0 : number)),
        seeded(seed * 1000 + index * 10 + number),
      ),
    );
  for (const [index, cluster] of CLUSTERS.entries()) {
    const result = await merge(dir, cluster, inputFor(index));
    expect(result.stdout + result.stderr).toContain(PROVEN);
  }
  const { files } = await tidied(dir);
  expect(Object.values(files).join('')).toMatch(/^kind: Profile$/m);
  // A merge reads the profiles as they are, and finds that each cluster has its input already.
  for (const [index, cluster] of CLUSTERS.entries())
    expect((await merge(dir, cluster, inputFor(index))).written).toEqual([]);
});

test('a patch that clears a key is written once for the clusters that share it', async () => {
  const dir = tempRepo(THREE_CLUSTERS);
  const guard = budget('shop', { minAvailable: 1 });
  guard.spec.selector = { matchLabels: { tier: 'web' } };
  const shop = app('shop');
  shop.spec.template.metadata.labels = { ...shop.spec.template.metadata.labels, tier: 'web' };
  for (const cluster of CLUSTERS)
    expect((await merge(dir, cluster, cluster === 'dev' ? [shop] : [shop, guard])).stdout).toContain(PROVEN);
  expect(
    Object.values(readTree(dir))
      .join('')
      .match(/\bapp: null/g),
  ).toHaveLength(1);
});

test('a template in a value does not decide how a merge writes braces', async () => {
  const dir = tempRepo(THREE_CLUSTERS);
  const shop = app('shop', { env: envOf({ GREETING: 'Hello {{ .name }}' }) });
  await merge(dir, 'dev', [shop]);
  await merge(dir, 'prod', [shop, budget('shop', { minAvailable: 1 })]);
  expect(Object.values(readTree(dir)).join('')).toContain('pdb: {minAvailable: 1}');
});

test('workers and jobs that only one cluster has, and that only their environment sets apart, pass every check', async () => {
  const role = (name: string) => ({ name: 'shop', env: envOf({ ROLE: name }) });
  const dir = tempRepo(THREE_CLUSTERS);
  await merge(dir, 'staging', [app('shop', role('web'))]);
  const more = [app('shop-mail', role('mail')), job('shop-report', '0 2 * * *', role('report'))];
  expect((await merge(dir, 'prod', [app('shop', role('web')), ...more])).stdout).toContain(PROVEN);
  const fleet = buildFleet(projectIn(dir));
  expect(Object.keys(fleet.config.resources[0]!.value.overrides!.prod!)).toEqual(['workers', 'jobs']);
  expect(fleet.diagnostics.filter(({ code }) => code !== 'empty-cluster')).toEqual([]);
});

import { edited, hazardsOf, PROD, reportIn, reportOnWeb, web } from './repository';

const SET = { workload: 'StatefulSet', storage: { data: { path: '/data', size: '10Gi' } } };
const SHARED = { storage: { data: { path: '/data', size: '10Gi', accessMode: 'ReadWriteMany' } } };
const UNCOUNTED = { minReplicas: null, pdb: null };
const DAEMONS = { workload: 'DaemonSet', hosting: UNCOUNTED };
const CRON = { workload: 'CronJob', schedule: '@daily', hosting: UNCOUNTED, ports: null };
const MIGRATE = { jobs: { migrate: { args: ['migrate'] } } };
const report = (fields: object = {}) => ({ jobs: { report: { schedule: '@daily', ...fields } } });
const mail = (fields: object = {}) => ({ workers: { mail: { args: ['mail'], ...fields } } });
const SERVICE = { ...MIGRATE, ...mail(), env: { RELEASE: '${berth.tag}' }, vars: {} };
const HOOKED = { jobs: { migrate: { annotations: { 'argocd.argoproj.io/hook': 'PreSync' } } } };
const route = (fields: object = {}) => ({ httpRoute: { gateway: 'edge/public', ...fields } });
const volume = (base: any, fields: object) => ({
  ...base,
  storage: { data: { ...base.storage.data, ...fields } },
});

test.each<[before: object, after: object, edits: string[], restartReasons: string[]]>([
  [
    SET,
    { ...SET, hosting: { nodePool: 'gpu-l4', minReplicas: 4 } },
    ['nodePool: general → gpu-l4', 'minReplicas: 3 → 4'],
    ['nodePool'],
  ],
  [SET, volume(SET, { size: '20Gi' }), ['storage.data.size: 10Gi → 20Gi'], []],
  [SET, volume(SET, { path: '/srv' }), ['storage.data.path: /data → /srv'], ['storage.data.path']],
  [{ workload: 'StatefulSet' }, SET, ['storage.data: added (10Gi)'], []],
  [SHARED, volume(SHARED, { size: '20Gi' }), ['storage.data.size: 10Gi → 20Gi'], []],
  [
    SHARED,
    {},
    ['storage.data: removed', 'PersistentVolumeClaim web-data: leaves Git, kept in the cluster'],
    ['storage.data'],
  ],
  [DAEMONS, { ...DAEMONS, hosting: { ...UNCOUNTED, maxUnavailable: 2 } }, ['maxUnavailable: 1 → 2'], []],
  [
    CRON,
    { ...CRON, schedule: '@weekly', image: 'web:2' },
    ['schedule: @daily → @weekly', 'image: web:1 → web:2'],
    [],
  ],
  [
    {},
    { workload: 'StatefulSet', service: 'Headless', image: 'web:2' },
    ['workload: Deployment → StatefulSet', 'image: web:1 → web:2', 'service: ClusterIP → Headless'],
    ['workload'],
  ],
  [{}, MIGRATE, ['sync wave: added (2)', 'jobs.migrate: added, and runs now'], []],
  [
    MIGRATE,
    { jobs: { migrate: { args: ['up'] } } },
    ['jobs.migrate: runs again', 'jobs.migrate.args: ["migrate"] → ["up"]'],
    [],
  ],
  [report(), report({ hosting: { nodePool: 'gpu-l4' } }), ['jobs.report.nodePool: general → gpu-l4'], []],
  [report(), {}, ['jobs.report: removed'], []],
  [{}, mail(), ['workers.mail: added'], []],
  [mail(), {}, ['workers.mail: removed'], []],
  [
    {},
    mail({ hosting: { minReplicas: 2, maxReplicas: 4, pdb: { maxUnavailable: 1 } } }),
    ['workers.mail: added'],
    [],
  ],
  [
    mail(),
    mail({ hosting: { nodePool: 'gpu-l4', minReplicas: 2, maxReplicas: 4, pdb: { maxUnavailable: 1 } } }),
    [
      'workers.mail.nodePool: general → gpu-l4',
      'workers.mail.minReplicas: 1 → 2',
      'workers.mail.maxReplicas: added (4)',
      'workers.mail.pdb: added (maxUnavailable=1)',
    ],
    ['workers.mail.nodePool'],
  ],
  [mail(), mail({ name: 'mailer' }), ['workers.mail: renamed from web-mail to mailer'], ['workers.mail']],
  [
    SERVICE,
    { ...SERVICE, image: 'web:2' },
    ['image: web:1 → web:2', 'env.RELEASE: 1 → 2', 'jobs.migrate: runs again'],
    ['image', 'env.RELEASE'],
  ],
  [HOOKED, { ...HOOKED, image: 'web:2' }, ['image: web:1 → web:2'], ['image']],
  [mail(), mail({ image: 'web:2' }), ['workers.mail.image: web:1 → web:2'], ['workers.mail.image']],
  [{}, route(), ['httpRoute: added'], []],
  [
    route(),
    route({ gateway: 'internal', host: 'a.example.com' }),
    ['httpRoute.gateway: edge/public → internal', 'httpRoute.host: added (a.example.com)'],
    [],
  ],
])('from %j to %j is told as %j', async (before, after, edits, restartReasons) => {
  expect((await reportOnWeb(before, after)).summaries).toMatchObject([{ edits, restartReasons }]);
});

test('a release replaces the Job, and is no hazard', async () => {
  const { changes, hazards, summaries } = await reportOnWeb(MIGRATE, { ...MIGRATE, image: 'web:2' });
  expect(hazards).toEqual([]);
  expect(changes.map(({ action, kind }) => `${action} ${kind}`).sort()).toEqual([
    'create Job',
    'delete Job',
    'update Deployment',
  ]);
  expect(summaries).toMatchObject([{ action: 'update', restartReasons: ['image'] }]);
  expect(summaries[0]!.edits).toContain('jobs.migrate: runs again');
});

test("an edit to a Bundle's ConfigMap is told as a restart of the pods that follow it", async () => {
  const reader = web({
    restartOnChange: true,
    container: { envFrom: [{ configMapRef: { name: 'settings' } }] },
  });
  const [before, after] = ['1', '2'].map((a) => {
    const objects = [{ apiVersion: 'v1', kind: 'ConfigMap', metadata: { name: 'settings' }, data: { a } }];
    return [PROD, reader, { kind: 'Bundle', name: 'settings', namespace: 'shop', objects }];
  });
  const { summaries } = await reportIn(await edited(before!, after!));
  expect(summaries[0]).toMatchObject({ name: 'web', restartReasons: ['data under restartOnChange'] });
});

describe('a change that could lose data', () => {
  const hazardOn = async (before: object, after: object) => {
    const { hazards } = await reportOnWeb(before, after);
    expect(hazards).toHaveLength(1);
    return hazards[0]!;
  };

  test('a new kind of workload is one hazard, with the steps that move its volume', async () => {
    const { code, message, hint } = await hazardOn(SHARED, { ...SHARED, workload: 'StatefulSet' });
    expect([code, message]).toEqual([
      'resource-removed',
      expect.stringContaining('replaced by a StatefulSet'),
    ]);
    expect(hint).toMatch(/get pvc web-data -n shop.*"name":"data-web-0"/);
    const back = await hazardOn({ ...SHARED, workload: 'StatefulSet' }, SHARED);
    expect(back.hint).toMatch(/get pvc data-web-0 -n shop.*"name":"web-data"/);
    expect((await hazardOn(SET, SHARED)).hint).toMatch(/^A volume cannot pass .* access mode/);
    expect((await hazardOn({}, { workload: 'StatefulSet' })).hint).not.toContain('kubectl');
  });

  test.each<[object, RegExp]>([
    [{ size: '20Gi' }, /kubectl patch pvc data-web-\$i .*20Gi.*\n.*--cascade=orphan$/],
    [{ size: '5Gi' }, /:\n.*--cascade=orphan\nThe existing claims of "data" cannot shrink/],
    [{ className: 'fast' }, /cannot shrink or take another class/],
  ])("a StatefulSet's storage with %j is refused, and has its steps", async (fields, steps) => {
    expect(await hazardOn(SET, volume(SET, fields))).toMatchObject({
      code: 'immutable-field',
      hint: expect.stringMatching(steps),
    });
  });

  const grown = volume(SET, { size: '20Gi' });
  const byHand = { patches: { StatefulSet: { spec: { updateStrategy: { type: 'OnDelete' } } } } };

  test.each<[string, object, object, pods: string, mayRestartReasons: string[]]>([
    ['grows', SET, grown, 'keep running', []],
    ['grows with a new image', SET, { ...grown, image: 'web:2' }, 'restart at the sync', ['image']],
    [
      'grows under OnDelete',
      { ...SET, ...byHand },
      { ...grown, ...byHand, image: 'web:2' },
      'keep running',
      [],
    ],
    ['goes', SET, { workload: 'StatefulSet' }, 'restart at the sync', ['storage.data']],
    ['comes', { workload: 'StatefulSet' }, SET, 'stop until the sync', ['storage.data']],
  ])(
    "the remedy and the entry agree when a StatefulSet's volume %s",
    async (_, before, after, pods, mayRestartReasons) => {
      const { hazards, summaries, changes } = await reportOnWeb(before, after);
      const unmounted = 'storage' in before && !('storage' in after) ? [{ code: 'resource-removed' }] : [];
      expect(hazards).toMatchObject([...unmounted, { hint: expect.stringContaining(`The pods ${pods}`) }]);
      expect(summaries).toMatchObject([{ restartReasons: [], mayRestartReasons }]);
      expect(changes).toMatchObject([{ restartsPods: false, mayRestartPods: pods !== 'keep running' }]);
    },
  );

  test('a renamed volume of a Deployment is a hazard, and has a note', async () => {
    const { hazards, summaries } = await reportOnWeb(SHARED, { storage: { files: SHARED.storage.data } });
    expect(hazards).toMatchObject([
      {
        code: 'resource-removed',
        message:
          'The new pods of Deployment "web" start on empty volumes. The data stays behind in "web-data".',
        hint: expect.stringMatching(/get pvc web-data -n shop.*"name":"web-files"/),
      },
    ]);
    expect(summaries[0]!.notes).toEqual([expect.stringContaining('"web-files" in place of "web-data"')]);
  });

  test('a renamed volume of a StatefulSet is one hazard', async () => {
    const { code, hint } = await hazardOn(SET, { ...SET, storage: { rows: SET.storage.data } });
    expect([code, hint]).toEqual(['immutable-field', expect.stringContaining('new, empty volumes')]);
  });

  test.each<[object, object, string, RegExp]>([
    [
      SET,
      { name: 'pg', image: 'web:2' },
      'StatefulSet "pg" start on empty volumes. The data stays behind in "data-web-<n>".',
      /get pvc data-web-\$i -n shop.*"namespace":"shop","name":"data-pg-'\$i'"/,
    ],
    [
      SHARED,
      { namespace: 'media', image: 'web:2' },
      'Deployment "web" in namespace "media" start on empty volumes. The data stays behind in "web-data".',
      /get pvc web-data -n shop.*"namespace":"media","name":"web-data"/,
    ],
    [
      SET,
      { name: 'pg', image: 'other:1' },
      'its pods. The data stays behind in "data-web-<n>".',
      /^[^\n]*starts empty[^\n]*$/,
    ],
  ])('%j that gets %j leaves its data behind', async (before, edit, message, hint) => {
    expect(await hazardOn(before, { ...before, ...edit })).toMatchObject({
      code: 'resource-removed',
      message: expect.stringContaining(message),
      hint: expect.stringMatching(hint),
    });
  });

  test('no volume is handed over where two workloads could be the heir', async () => {
    const sets = (...names: string[]) => [PROD, ...names.map((name) => web({ ...SET, name }))];
    const report = await reportIn(await edited(sets('a', 'b'), sets('c')));
    expect(hazardsOf(report)).toEqual(['resource-removed:a', 'resource-removed:b']);
    expect(JSON.stringify(report.hazards)).not.toContain('kubectl');
  });
});

test('a worker that becomes a Resource is told as having left, and its new selector may restart it', async () => {
  const before = web(mail({ hosting: { minReplicas: 2, maxReplicas: 4 } }));
  const { summaries } = await reportIn(
    await edited([PROD, before], [PROD, web(), web({ name: 'web-mail' })]),
  );
  expect(summaries).toMatchObject([
    { name: 'web-mail', mayRestartReasons: expect.arrayContaining([expect.stringContaining('selector')]) },
    { name: 'web', edits: ['Deployment web-mail: moves to the resource "web-mail"'] },
  ]);
});

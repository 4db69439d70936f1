import { parse } from 'yaml';
import { writeFiles } from '../support/repo';
import {
  button,
  editWeb,
  field,
  isInvalid,
  link,
  openConsole,
  review,
  save,
  see,
  segment,
} from './support/console';
import { FLEET } from './support/fleet';

const WEB = FLEET['config/web.yaml'];
const withDefaults = (hosting: string) => ({
  ...FLEET,
  'config/clusters.yaml': FLEET['config/clusters.yaml'].replace(
    'name: prod\n',
    `$&defaults: {hosting: {${hosting}}}\n`,
  ),
});

test("an error in another service's file marks no field here", async () => {
  const { page, cwd } = await editWeb();
  writeFiles(cwd, { 'config/model.yaml': `${FLEET['config/model.yaml']}  cpu: lots\n` });
  await field(page, 'CPU request').fill('600m');
  await see(review(page), 'lots');
  expect(await field(page, 'CPU request').getAttribute('aria-invalid')).toBe('false');
});

test('each error shows at a control that can mend it, or links to the override that holds it', async () => {
  const { page } = await editWeb({
    ...FLEET,
    'config/web.yaml': `${WEB}overrides:\n  staging: {hosting: {minReplicas: 4}}\n`,
  });
  await field(page, 'Image').clear();
  await isInvalid(field(page, 'Image'));
  await field(page, 'Image').fill('example.com/web:1');
  await segment(page, 'Kind', 'CronJob').check();
  await isInvalid(field(page, 'Schedule'));
  await segment(page, 'Kind', 'DaemonSet').check();
  await see(review(page), 'A DaemonSet cannot use');
  await isInvalid(page.getByRole('radiogroup', { name: 'Kind' }));
  expect(await link(page, 'Open the override staging').getAttribute('href')).toBe('#/resources/web/staging');
});

test('a cleared field keeps its comment, and setting it again leaves the file as it was', async () => {
  const web = WEB.replace('nodePool: general', '$& # near the database').replace(
    '2}\n',
    '2} # agreed with ops\n',
  );
  const { page, read } = await editWeb({ ...FLEET, 'config/web.yaml': web });
  await segment(page, 'Node pool', 'No constraint').check();
  await segment(page, 'Disruption budget', 'None').check();
  await save(page);
  expect(read('config/web.yaml')).toMatch(/# near the database[^]*# agreed with ops/);
  await link(page, 'web').click();
  await segment(page, 'Node pool', 'general').check();
  await segment(page, 'Disruption budget', 'Keep at least').check();
  await field(page, 'Budget in pods or percent').fill('2');
  await save(page);
  expect(read('config/web.yaml')).toBe(web);
});

test('a spread that only one cluster inherits shows as mixed, and outlasts an edit', async () => {
  const { page, read } = await editWeb(withDefaults('spread: [zone]'));
  const box = (name: string) => page.getByRole('checkbox', { name });
  expect(await box('Across zones').evaluate((element: any) => element.indeterminate)).toBe(true);
  await box('Across nodes').check();
  await box('Across nodes').uncheck();
  await see(page, 'No changes');
  await box('Across nodes').check();
  expect(await box('Across zones').evaluate((element: any) => element.indeterminate)).toBe(true);
  await save(page);
  const { hosting, overrides } = parse(read('config/web.yaml'));
  expect([hosting.spread, overrides]).toEqual([
    ['node'],
    { prod: { hosting: { spread: ['zone', 'node'] } } },
  ]);
});

test('a spread that a variable gives is ticked, and an edit keeps it as written', async () => {
  const web = `vars: {spreadBy: zone}\n${WEB.replace('hosting:\n', '$&  spread: ["${vars.spreadBy}"]\n')}`;
  const { page, read } = await editWeb({ ...FLEET, 'config/web.yaml': web });
  const box = (name: string) => page.getByRole('checkbox', { name });
  expect(await box('Across ${vars.spreadBy}').isChecked()).toBe(true);
  await box('Across nodes').check();
  await save(page);
  expect(parse(read('config/web.yaml')).hosting.spread).toEqual(['${vars.spreadBy}', 'node']);
});

test("a pod's own selector and a secret's name read the same everywhere", async () => {
  const web = WEB.replace('  nodePool: general\n', '').replace(
    'name: db, key: password',
    'key: password, name: db',
  );
  const rest = 'pod: {nodeSelector: {kubernetes.io/arch: arm64}}\nworkers: {mail: {args: [mail]}}\n';
  const { page } = await editWeb({ ...FLEET, 'config/web.yaml': web + rest });
  expect(await segment(page, 'Node pool', 'No pool').isChecked()).toBe(true);
  await see(page.getByRole('region', { name: 'Workers' }), 'kubernetes.io/arch=arm64');
  expect(await field(page, 'Value of variable 2').inputValue()).toBe('secretKeyRef: db / password');
  await link(page, 'Fleet').click();
  const chip = page.getByRole('row', { name: /^web / }).first().getByText('kubernetes.io/arch=arm64');
  expect((await chip.boundingBox())?.height).toBeLessThan(25);
});

test("a saved pool can go back to the cluster's default", async () => {
  const { page, read } = await editWeb(withDefaults('nodePool: spot'));
  await button(page, 'Inherit Node pool').click();
  await button(page.getByRole('dialog'), 'Inherit').click();
  await see(page, 'Node pool is inherited.');
  expect(read('config/web.yaml')).toBe(WEB.replace('  nodePool: general\n', ''));
  expect(await segment(page, 'Node pool', 'Cluster default').isChecked()).toBe(true);
});

test('a request that would exceed its limit says to inherit the limit first', async () => {
  const overrides = 'overrides:\n  env=staging: {hosting: {cpu: 100m, limits: {cpu: 200m}}}\n';
  const { page } = await editWeb({ ...FLEET, 'config/web.yaml': WEB + overrides });
  await link(page, 'env=staging override').click();
  await button(page, 'Inherit CPU request').click();
  await see(page.getByRole('dialog'), 'This layer also sets CPU limit. Inherit or change that first.');
});

test('the review says when pods may restart', async () => {
  const app =
    '{apiVersion: example.com/v1, kind: Sandbox, metadata: {name: a}, spec: {image: "${berth.image}"}}';
  const files = { ...FLEET, 'config/web.yaml': `${WEB}vars: {}\nobjects: [${app}]\n` };
  const { page } = await editWeb(files);
  await field(page, 'Image').fill('example.com/web:2');
  await see(review(page), 'Berth cannot tell whether pods restart');
});

test('under --cluster, an edit of a list leaves the other clusters their own entries', async () => {
  const { page, read } = await openConsole({ files: withDefaults('spread: [zone]'), clusters: ['staging'] });
  await link(page, 'web').click();
  await page.getByRole('checkbox', { name: 'Across nodes' }).check();
  await save(page);
  expect(parse(read('config/web.yaml')).overrides).toEqual({
    prod: { hosting: { spread: ['zone', 'node'] } },
  });
});

const TAGGED = 'kind: Profile\nname: tagged\nvars: {tag: v1}\nimage: acme/app:${vars.tag}\n';

test("a new resource takes its profile's image", async () => {
  const { page, objects } = await openConsole({ files: { ...FLEET, 'config/tagged.yaml': TAGGED } });
  await link(page, 'New resource').click();
  await field(page, 'Name').fill('app');
  await page.getByRole('checkbox', { name: 'tagged' }).check();
  await field(page, 'tag').fill('v2');
  await save(page, 'Create');
  const { Deployment } = objects('dist/prod/default/app.k8s.yaml');
  expect(Deployment.spec.template.spec.containers[0].image).toBe('acme/app:v2');
});

test('a variable in quotes stays text, and a pool that a variable names is not missing', async () => {
  const web = `${WEB.replace('nodePool: general', 'nodePool: ${vars.pool}')}use: [tagged]\nvars: {tag: '15', pool: general}\n`;
  const { page, read } = await editWeb({ ...FLEET, 'config/tagged.yaml': TAGGED, 'config/web.yaml': web });
  expect(await segment(page, 'Node pool', /vars\.pool.$/).isChecked()).toBe(true);
  await field(page, 'tag').fill('16');
  await save(page);
  expect(parse(read('config/web.yaml')).vars.tag).toBe('16');
});

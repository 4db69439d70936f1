import type { Locator } from 'playwright-core';
import { writeFiles } from '../support/repo';
import { button, field, link, openConsole, review, see, segment, TOKEN } from './support/console';
import { FLEET } from './support/fleet';

async function cells(row: Locator): Promise<string[]> {
  await row.waitFor();
  return (await row.getByRole('cell').allInnerTexts()).map((text) => text.trim());
}

describe('the token', () => {
  test('leaves the address bar, and lasts for the tab', async () => {
    const { page, server } = await openConsole();
    await link(page, 'web').waitFor();
    expect(page.url()).toBe(`${server.url}/#/`);
    await page.reload();
    await link(page, 'web').waitFor();

    const otherTab = await page.context().newPage();
    await otherTab.goto(server.url);
    await see(otherTab, 'Enter the token');
  });

  test('is asked for when missing or wrong, and the link that was opened is kept', async () => {
    const { page, server } = await openConsole({ fragment: '#/pools' });
    const input = page.getByLabel('Token or link');
    await input.fill('wrong');
    expect(await page.getByRole('alert').count()).toBe(0);
    await input.press('Enter');
    await see(page.getByRole('alert'), 'did not accept the token');

    await input.fill(`${server.url}/#token=${TOKEN}`);
    await input.press('Enter');
    await page.getByRole('heading', { name: 'Pools' }).waitFor();
  });
});

test('the fleet lists each resource on each cluster, and narrows by search, cluster and findings', async () => {
  const { page } = await openConsole();
  const row = (cluster: string, name: string) =>
    page.getByRole('region', { name: cluster }).getByRole('row', { name });
  const listed = () => page.getByRole('rowheader').getByRole('link').allInnerTexts();
  expect(await cells(row('staging', 'web'))).toEqual([
    'general',
    '500m CPU · 256Mi',
    '3',
    'Rolling',
    '≥ 2 available',
    '',
  ]);
  expect(await cells(row('prod', 'model'))).toEqual([
    'gpu',
    'None',
    '1',
    'Recreate',
    '≥ 1 available',
    'pdb-blocks-drain',
  ]);

  await page.getByRole('searchbox').fill('SHOP general');
  expect(await listed()).toEqual(['web', 'web']);
  await segment(page, 'Cluster', 'prod').check();
  expect(await listed()).toEqual(['web']);
  await page.getByLabel('Only with findings').check();
  await see(page, 'Nothing matches');
  await page.getByRole('searchbox').clear();
  expect(await listed()).toEqual(['model']);
});

test('pools show how full they are, or what is needed to tell', async () => {
  const { page } = await openConsole();
  await link(page, 'Pools').click();
  const pool = (name: string) => page.getByRole('region', { name: 'prod' }).getByRole('article', { name });
  expect(await pool('general').innerText()).toMatch(
    /CPU\s+1\.5 of 8 cores\s+19%[^]*web\s+3 × 500m CPU · 256Mi/,
  );
  expect(await pool('gpu').innerText()).toMatch(/nodes\.allocatable[^]*accelerator=l4[^]*model/);
});

describe('routing', () => {
  test('says why each runner was picked or skipped', async () => {
    const { page } = await openConsole();
    await link(page, 'Routing').click();
    expect(await cells(page.getByRole('row', { name: 'score' }))).toEqual([
      'has no label "gpu"',
      'Picked',
      expect.stringMatching(/predict/),
    ]);
    const later = 'fits, but comes later';
    expect(await cells(page.getByRole('row', { name: 'tidy' }))).toEqual(['Picked', later, later]);
  });

  test('names a runner whose resource runs elsewhere', async () => {
    const jobs = FLEET['config/jobs.yaml'].replace('[prod]', 'all');
    const { page } = await openConsole({ files: { ...FLEET, 'config/jobs.yaml': jobs } });
    await link(page, 'Routing').click();
    const staging = page.getByRole('region', { name: 'on staging' });
    await see(staging, 'Runner model is not here');
    await see(staging.getByRole('row', { name: 'score' }), 'No runner');
  });

  test('explains a task on request when there are too many runners for columns', async () => {
    const more = Array.from({ length: 8 }, (_, n) => `  - {name: r${n}, labels: {gpu: t${n}}}\n`).join('');
    const jobs = FLEET['config/jobs.yaml'].replace('runners:\n', `$&${more}`);
    const { page } = await openConsole({ files: { ...FLEET, 'config/jobs.yaml': jobs } });
    await link(page, 'Routing').click();
    const row = page.getByRole('row', { name: 'score' });
    await row.getByText('Why?').click();
    await see(row, 'gpu is "t7", not "l4"');
  });
});

test('each view of an empty config says what to do next', async () => {
  const { page } = await openConsole({ files: { 'config/cluster.yaml': 'kind: Cluster\nname: prod\n' } });
  await see(page, 'berth import manifests');
  await link(page, 'Pools').click();
  await see(page, 'berth import nodes');
  await link(page, 'Routing').click();
  await see(page, 'kind: RoutingTable');
});

test('a read-only server offers nothing that writes', async () => {
  const { page } = await openConsole({ readOnly: true });
  await link(page, 'web').waitFor();
  expect(await link(page, 'New resource').count()).toBe(0);
  await link(page, 'web').click();
  await see(page, 'This server is read-only.');
  expect(await field(page, 'Image').isDisabled()).toBe(true);
  expect(await page.getByRole('main').getByRole('button').count()).toBe(0);
});

test('a file edited by hand shows when the config is read again', async () => {
  const { page, cwd } = await openConsole();
  await link(page, 'web').click();
  await field(page, 'Image').waitFor();
  writeFiles(cwd, { 'config/web.yaml': FLEET['config/web.yaml'].replace('healthCheck', 'args: [a]\n$&') });
  await button(page, 'Read the config again').click();
  await see(page, /kept as written: args/);
});

test('a server that has stopped is reported, and the input stays', async () => {
  const { page, server } = await openConsole();
  await link(page, 'web').click();
  await field(page, 'Image').waitFor();
  await server.close();
  await field(page, 'Min replicas').fill('9');
  await see(review(page).getByRole('alert'), 'The server did not answer.');
  expect(await field(page, 'Min replicas').inputValue()).toBe('9');
});

test('a link to a resource that is gone says so', async () => {
  const { page, server } = await openConsole();
  await link(page, 'web').waitFor();
  await page.goto(`${server.url}/#/resources/gone`);
  await see(page, 'No such resource');
});

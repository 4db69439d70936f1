import { writeFiles } from '../support/repo';
import { button, field, hasFocus, link, openConsole, refocus, see, segment } from './support/console';
import { FLEET, FULL_FLEET, largeFleet } from './support/fleet';

test('with a file broken, every view says so, and none shows a figure that the file could change', async () => {
  const { page, cwd } = await openConsole({ files: FULL_FLEET });
  await link(page, 'Pools').click();
  await see(page, /\d%/);
  writeFiles(cwd, {
    'config/model.yaml': `${FLEET['config/model.yaml']}env: {`,
    'config/web.yaml': FLEET['config/web.yaml'].replace('256Mi', '1GB'),
  });
  await refocus(page);
  await see(page, 'cannot tell how full its pools are');
  for (const [view, ready] of [
    ['Routing', 'cannot tell which runner'],
    ['Images', 'Only where they differ'],
    ['Pools', 'Usage unknown'],
    ['Fleet', 'Only with findings'],
  ] as const) {
    await link(page, view).click();
    await see(page, ready);
    const text = await page.getByRole('main').innerText();
    expect(text).toMatch(/The config has errors[^]*config\/model\.yaml/);
    expect(text).not.toMatch(/\d%|Picked|Runs nowhere|Promote|Fits/);
  }
});

test('names the clusters that --cluster leaves out', async () => {
  const { page } = await openConsole({ clusters: ['staging'] });
  await see(page, /started with --cluster: prod\./);
  await see(page.getByRole('row', { name: 'model' }), 'Runs on prod');
});

test("findings follow the cluster filter, and reach each resource that a cluster's defaults give one", async () => {
  const clusters = FLEET['config/clusters.yaml'].replace(
    'name: staging\n',
    '$&defaults: {hosting: {pdb: {minAvailable: 1}}}\n',
  );
  const small = ['a', 'b'].map((name) => `{kind: Resource, name: ${name}, clusters: all, image: "a:1"}`);
  const { page } = await openConsole({
    files: { ...FLEET, 'config/clusters.yaml': clusters, 'config/small.yaml': small.join('\n---\n') },
  });
  await page.getByLabel('Only with findings').check();
  await see(page, '3 resources found');
  await segment(page, 'Cluster', 'staging').check();
  expect(await page.getByRole('rowheader').getByRole('link').allInnerTexts()).toEqual(['a', 'b']);
  const panel = await page.locator('.fleet-findings').textContent();
  expect([panel?.includes('config/clusters.yaml'), panel?.includes('config/model.yaml')]).toEqual([
    true,
    false,
  ]);
});

test('a fleet of 1,000 is filtered by pool, and keeps the search and the place through Back and a reload', async () => {
  const { page } = await openConsole({ files: largeFleet() });
  await see(page, '1,000 resources on 2 clusters');
  await segment(page, 'Cluster', 'prod').check();
  expect(await page.locator('tbody tr').count()).toBe(25);
  await page.getByLabel('Node pool').selectOption('gpu');
  await see(page, '91 resources found');
  await page.getByRole('searchbox').fill('app-');
  await button(page, 'Show 65 more').press('Enter');
  expect(await hasFocus(page.locator('tbody .name').nth(25))).toBe(true);

  const last = page.locator('tbody .name').last();
  await last.scrollIntoViewIfNeeded();
  const place = await last.boundingBox();
  await last.click();
  await field(page, 'Image').waitFor();
  await page.goBack();
  await see(page, '90 resources found');
  expect([await last.boundingBox(), await hasFocus(last)]).toEqual([place, true]);
  await page.reload();
  await see(page, '90 resources found');
  expect([await last.boundingBox(), await page.getByRole('searchbox').inputValue()]).toEqual([place, 'app-']);
});

test('reading the config again shows that it is under way', async () => {
  const { page } = await openConsole();
  await see(page, 'Read at');
  const request = new Promise<() => Promise<void>>(
    (resolve) => void page.route('**/overview', (route) => resolve(() => route.continue())),
  );
  await button(page, 'Read the config again').click();
  await see(page, 'Reading…');
  await (
    await request
  )();
  await see(page, 'Read at');
});

test("on a phone, image tags and runners' labels show whole", async () => {
  const image = `example.com/${'long-'.repeat(12)}name:v1.2.3`;
  const { page } = await openConsole({
    files: { ...FLEET, 'config/web.yaml': FLEET['config/web.yaml'].replace('example.com/web:1', image) },
    context: { viewport: { width: 360, height: 740 } },
  });
  const tag = page.getByText(':v1.2.3').first();
  expect(await tag.evaluate((element: any) => element.scrollWidth <= element.clientWidth)).toBe(true);
  await link(page, 'Routing').click();
  await see(page, 'gpu=a100');
});

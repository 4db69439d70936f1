import path from 'node:path';
import { berth } from '../../support/cli';
import { tempRepo, writeFiles } from '../../support/repo';
import { commitAll } from '../../support/served';

const WEB = 'kind: Resource\nname: web\nimage: web:1\n';
const cluster = (more = '') =>
  `kind: Cluster\nname: prod\ngitops: {repoURL: 'https://git.example.com/all.git', argocd: {name: prod}${more}}\n`;

function fleetIn(folder: string, more?: string) {
  const root = tempRepo({
    [`${folder}/config/prod.yaml`]: cluster(more),
    [`${folder}/config/web.yaml`]: WEB,
  });
  commitAll(root);
  return path.join(root, folder);
}

test('a fleet in a folder of its repository is told the path that its sync needs', async () => {
  for (const command of ['check', 'synth']) {
    const { status, stdout, stderr } = await berth(fleetIn('fleet'), [command, '--strict']);
    expect(stdout + stderr).toMatch(/warning sync-fails[^]*Set gitops\.path to "fleet\/dist"/);
    expect(status).toBe(1);
  }
});

test.each([
  ['.', ''],
  ['fleet', ', path: fleet/dist'],
  ['fleet', ', path: dist'],
])('a fleet in %s with "%s" gets no warning', async (folder, more) => {
  expect(await berth(fleetIn(folder, more), ['synth', '--strict'])).toMatchObject({ status: 0 });
});

test('another output folder is a mistake, unless the synced one is there too', async () => {
  const dir = fleetIn('.');
  const elsewhere = () => berth(dir, ['synth', '--strict', '--out', 'rendered']);
  expect(await elsewhere()).toMatchObject({
    status: 1,
    stderr: expect.stringContaining('path to "rendered"'),
  });
  await berth(dir, ['synth']);
  writeFiles(dir, {
    'config/web.yaml': `${WEB}clusters: all`,
    'config/new.yaml': cluster().replaceAll('prod', 'new'),
  });
  expect(await elsewhere()).toMatchObject({ status: 0 });
});

test('a second fleet is told, although the first has output for a cluster of that name', async () => {
  const dir = fleetIn('.');
  await berth(dir, ['synth']);
  writeFiles(dir, { 'team/config/prod.yaml': cluster(), 'team/config/web.yaml': WEB });
  expect((await berth(path.join(dir, 'team'), ['synth'])).stderr).toContain('path to "team/dist"');
});

test('a folder that is only named dist is not taken for the output', async () => {
  const [inFolder, atRoot] = [fleetIn('fleet'), fleetIn('.')];
  for (const dir of [inFolder, atRoot]) writeFiles(dir, { 'dist/index.js': '' });
  for (const out of ['../dist', 'preview'])
    expect(await berth(inFolder, ['synth', '--strict', '--out', out])).toMatchObject({ status: 0 });
  expect((await berth(atRoot, ['synth', '--out', 'deploy'])).stderr).toContain('path to "deploy"');
});

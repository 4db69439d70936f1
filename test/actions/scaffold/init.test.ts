import { execFileSync } from 'node:child_process';
import fs from 'node:fs';
import path from 'node:path';
// eslint-disable-next-line @typescript-eslint/no-require-imports -- `import *` gives a copy, which no spy can change.
import ownPackage = require('../../../src/actions/scaffold/own-package');
import { berth } from '../../support/cli';
import { readTree, ROOT, tempRepo, writeFiles } from '../../support/repo';

const { dependencyOn } = ownPackage;

const read = (dir: string, name: string) => fs.readFileSync(path.join(dir, name), 'utf8');
const manifestIn = (dir: string) => JSON.parse(read(dir, 'package.json'));

// Each init packs this whole package, which takes nearly all of its time and gives the same bytes again.
beforeAll(() => {
  const dependency = dependencyOn(ROOT);
  jest
    .spyOn(ownPackage, 'dependencyOn')
    .mockImplementation((root) => (root === ROOT ? dependency : dependencyOn(root)));
});
afterAll(() => jest.restoreAllMocks());

/** Leaves out node_modules, which holds a link to this whole repository. */
function filesIn(dir: string) {
  fs.rmSync(path.join(dir, 'node_modules'), { recursive: true, force: true });
  return readTree(dir);
}

async function initialized(files: Record<string, string> = {}, ...flags: string[]) {
  const dir = tempRepo(files);
  const result = await berth(dir, ['init', ...flags]);
  expect(result).toMatchObject({ status: 0 });
  return { dir, ...result };
}

test('inside a Git repository, it says that CI reads its file only at the root', async () => {
  const root = tempRepo();
  execFileSync('git', ['init', '--quiet'], { cwd: root });
  const printed = async (...args: string[]) => Object.values(await berth(root, ['init', ...args])).join();
  expect(await printed('fleet')).toContain(
    'Move .github/workflows/berth.yml to its root, and have the jobs run in "fleet".',
  );
  expect(await printed('other', '--ci', 'none')).not.toContain('Move');
  expect(await printed()).not.toContain('Move');
});

describe('a new repository', () => {
  test('synthesizes at once, with no warning', async () => {
    const parent = tempRepo();
    expect((await berth(parent, ['init', 'my fleet'])).status).toBe(0);
    const dir = path.join(parent, 'my fleet');
    expect(await berth(dir, ['synth', '--strict'])).toMatchObject({ status: 0 });
    expect(read(dir, 'dist/staging/hello/hello.k8s.yaml')).toContain('kind: Deployment');
  });

  test('works with its commented examples switched on', async () => {
    const { dir } = await initialized();
    for (const name of ['config/clusters/staging.yaml', 'config/resources/hello.yaml', 'config/extend.js']) {
      writeFiles(dir, { [name]: read(dir, name).replace(/^( *)(#|\/\/) (?!yaml-language-server)/gm, '$1') });
    }
    expect(await berth(dir, ['synth', '--strict'])).toMatchObject({ status: 0 });
    expect(read(dir, 'dist/staging/hello_hello/hello.k8s.yaml')).toContain('gke-nodepool: general');
    expect(read(dir, 'dist/staging/default_extend_app/extend.app.k8s.yaml')).toContain('name: cluster-info');
    expect(read(dir, 'dist/_gitops/argocd/staging.k8s.yaml')).toContain('kind: Application');
  });

  test('points editors at the schema that `berth schema` prints', async () => {
    const { dir } = await initialized();
    const { stdout } = await berth(dir, ['schema']);
    const [mapped] = Object.keys(JSON.parse(read(dir, '.vscode/settings.json'))['yaml.schemas']);
    expect(read(dir, mapped!)).toBe(stdout);
    for (const name of ['config/clusters/staging.yaml', 'config/resources/hello.yaml']) {
      const [, relative] = /\$schema=(.*)/.exec(read(dir, name))!;
      expect(read(dir, path.join(name, '..', relative!))).toBe(stdout);
    }
  });

  test('carries the copy of Berth that made it, and never names the registry', async () => {
    const { dir } = await initialized();
    const [, tarball] = /^file:(vendor\/.*\.tgz)$/.exec(manifestIn(dir).dependencies['cdk8s-berth'])!;
    const unpacked = tempRepo();
    execFileSync('tar', ['-xzf', path.join(dir, tarball!), '-C', unpacked]);
    expect(read(unpacked, 'package/package.json')).toBe(read(ROOT, 'package.json'));
    expect(readTree(path.join(unpacked, 'package/templates'))).toEqual(
      readTree(path.join(ROOT, 'templates')),
    );
    expect(Object.values(filesIn(dir)).join('\n')).not.toMatch(
      /npx (cdk8s-)?berth|npm i\w* (-\w )*(cdk8s-)?berth/,
    );
  });

  test.each([
    ['github', ['.github/workflows/berth.yml']],
    ['gitlab', ['.gitlab-ci.yml']],
    ['none', []],
  ])('gets the CI file for %s', async (service, expected) => {
    const { dir } = await initialized({}, '--ci', service);
    expect(Object.keys(filesIn(dir)).filter((name) => /^\.git(hub|lab)/.test(name))).toEqual(expected);
  });
});

describe('a folder that is in use', () => {
  test('keeps its files, and is told what they lack', async () => {
    const files = { 'README.md': 'Ours', '.gitignore': 'dist\n', 'cdk8s.yaml': 'app: node main.js\n' };
    const { dir, stdout, stderr } = await initialized(files);
    expect(filesIn(dir)).toMatchObject(files);
    expect(stdout).toMatch(/^kept +README.md$/m);
    expect(stderr).toMatch(/cdk8s.yaml was kept.*output: .cdk8s.out/);
    expect(stderr).toMatch(/.gitignore was kept.*but not dist/);
  });

  test.each([
    ['*.png binary\n', true],
    ['* text=auto\n', true],
    ['# config/files/** -text\n', true],
    ['* text=auto eol=lf\n', false],
    ['config/files/** -text\r\n', false],
  ])('with the .gitattributes %j, is told of core.autocrlf: %s', async (text, isTold) => {
    const { dir, stderr } = await initialized({ '.gitattributes': text });
    expect(read(dir, '.gitattributes')).toBe(text);
    expect(stderr.includes('Add "config/files/** -text"')).toBe(isTold);
  });

  test('gets no sample beside its own config', async () => {
    const { dir } = await initialized({ 'config/fleet.yml': 'kind: cluster\nname: ours\n' });
    expect(Object.keys(readTree(path.join(dir, 'config')))).toEqual(['extend.js', 'fleet.yml']);
  });

  test('gets a cluster if its config has none', async () => {
    const { dir } = await initialized({ 'config/web.yaml': 'kind: Resource\nname: web\nimage: web:1\n' });
    expect((await berth(dir, ['check'])).status).toBe(0);
    expect(fs.existsSync(path.join(dir, 'config/resources'))).toBe(false);
  });

  test('has its package.json added to, in its own layout', async () => {
    const original = {
      name: 'ours',
      scripts: { synth: 'make' },
      devDependencies: { 'cdk8s-berth': 'file:../berth.tgz', cdk8s: '2.70.200' },
    };
    const text = JSON.stringify(original, null, '\t').replaceAll('\n', '\r\n');
    const { dir, stderr } = await initialized({ 'package.json': text });
    expect(manifestIn(dir)).toMatchObject({ ...original, scripts: { synth: 'make', berth: 'berth' } });
    expect(Object.keys(manifestIn(dir).dependencies)).toEqual(['cdk8s-plus-28', 'constructs']);
    expect(read(dir, 'package.json')).toMatch(/^{\r\n\t"name": "ours",\r\n/);
    expect(fs.existsSync(path.join(dir, 'vendor'))).toBe(false);
    expect(stderr).toContain('"synth" was kept');
  });

  test.each(['{"name": ', '[]', '{"scripts": "x"}'])('is left alone if package.json is %s', async (text) => {
    const dir = tempRepo({ 'package.json': text });
    expect(await berth(dir, ['init'])).toMatchObject({
      status: 1,
      stderr: expect.stringContaining('package.json'),
    });
    expect(fs.readdirSync(dir)).toEqual(['package.json']);
  });

  test('is left alone if a file stands where a folder must go', async () => {
    const dir = tempRepo({ '.vscode': '' });
    expect(await berth(dir, ['init'])).toMatchObject({
      status: 1,
      stderr: expect.stringContaining('.vscode'),
    });
    expect(fs.readdirSync(dir)).toEqual(['.vscode']);
  });

  test('is not changed by a second run', async () => {
    const { dir } = await initialized();
    const before = filesIn(dir);
    const { stdout, stderr } = await berth(dir, ['init']);
    expect(stdout).not.toMatch(/created|updated/);
    expect(stderr).not.toContain('was kept');
    expect(filesIn(dir)).toEqual(before);
  });
});

describe('the dependency on Berth', () => {
  function specWhenInstalledFrom(resolved: string) {
    const dir = tempRepo({
      'node_modules/cdk8s-berth/package.json': '{"name": "cdk8s-berth", "version": "1.0.0", "files": []}',
      'node_modules/.package-lock.json': JSON.stringify({
        packages: { 'node_modules/cdk8s-berth': { resolved } },
      }),
    });
    return dependencyOn(path.join(dir, 'node_modules/cdk8s-berth')).spec;
  }

  test.each(['git+ssh://git@git.example.com/berth.git#0a1b', 'git+https://git.example.com/berth.git#0a1b'])(
    'is the remote %s that it came from',
    (resolved) => expect(specWhenInstalledFrom(resolved)).toBe(resolved),
  );

  test.each([
    'file:../cdk8s-berth-1.0.0.tgz',
    'git+file:///src/berth#0a1b',
    'git+https://token@git.example.com/berth.git#0a1b',
    'git+ssh://user:password@git.example.com/berth.git#0a1b',
  ])('is a tarball in place of %s, which others cannot or must not use', (resolved) =>
    expect(specWhenInstalledFrom(resolved)).toBe('file:vendor/cdk8s-berth-1.0.0.tgz'),
  );
});

import fs from 'node:fs';
import path from 'node:path';
import { parseAllDocuments } from 'yaml';
import { berth } from '../support/cli';
import { copyOfExample } from '../support/example';
import { readTree, ROOT, tempRepo, writeFiles } from '../support/repo';
import { commitAll } from '../support/served';
import { blocksIn, blocksOf, readPage } from './pages';
import { runLine } from './run-line';

const RECIPES = new Map(
  readPage('docs/recipes.md')
    .split(/^## /m)
    .slice(1)
    .map((section) => [section.split('\n')[0]!, section]),
);

/** A repository with the config that `berth init` writes. */
function newRepository() {
  const dir = tempRepo();
  fs.cpSync(path.join(ROOT, 'templates/init/config'), path.join(dir, 'config'), { recursive: true });
  return dir;
}

/** Runs a line that must succeed, and gives what it prints. */
async function outputOf(dir: string, line: string) {
  const result = await runLine(dir, line);
  expect({ line, ...result }).toMatchObject({ status: 0 });
  return result.stdout + result.stderr;
}

/** Saves a recipe's files and runs its commands. Each sample must be part of what the commands before it printed. */
async function follow(title: string, dir = newRepository(), afterSaving = () => {}) {
  let printed = '';
  for (const { language, text } of blocksIn(RECIPES.get(title)!)) {
    if (language === 'yaml') {
      writeFiles(dir, { [/^# (\S+)/.exec(text)![1]!]: text });
      afterSaving();
    } else if (language === 'sh') {
      printed = '';
      for (const line of text.trim().split('\n')) printed += await outputOf(dir, line);
    } else if (language === 'text') {
      expect(printed).toContain(text);
    }
  }
  return dir;
}

async function followToCleanFleet(title: string, dir?: string) {
  const fleet = await follow(title, dir);
  expect(await berth(fleet, ['synth', '--check', '--strict'])).toMatchObject({ status: 0 });
  return fleet;
}

function objectsIn(dir: string, file: string) {
  return parseAllDocuments(fs.readFileSync(path.join(dir, 'dist', file), 'utf8')).map((each) => each.toJS());
}

function byKind(dir: string, file: string) {
  return Object.fromEntries(objectsIn(dir, file).map((object) => [object.kind, object]));
}

const containerOf = (workload: any) => workload.spec.template.spec.containers[0];

const OUTCOMES: Record<string, (title: string) => Promise<void>> = {
  async 'A house template'(title) {
    const dir = await followToCleanFleet(title);
    const { Deployment, Ingress, PodDisruptionBudget } = byKind(dir, 'staging/default/search.k8s.yaml');
    expect(Deployment.metadata.labels.team).toBe('discovery');
    expect(containerOf(Deployment).env).toEqual([
      { name: 'LOG_LEVEL', value: 'info' },
      { name: 'RELEASE', value: '1.4.2' },
    ]);
    expect(Ingress.spec.rules[0].host).toBe('search.staging.example.com');
    expect(PodDisruptionBudget.spec.maxUnavailable).toBe(1);
  },

  async 'A service with a worker and a migration'(title) {
    const dir = await followToCleanFleet(title);
    const workloads = objectsIn(dir, 'staging/default/orders.k8s.yaml').filter(({ spec }) => spec.template);
    expect(workloads.map((each) => `${each.kind} ${containerOf(each).args ?? ''}`).sort()).toEqual([
      'Deployment ',
      'Deployment work,mail',
      'Job migrate',
    ]);
    for (const workload of workloads)
      expect(containerOf(workload)).toMatchObject({
        image: 'ghcr.io/acme/orders:1.5.0',
        env: [{ name: 'QUEUE', value: 'orders' }],
      });
  },

  async 'Secrets with External Secrets'(title) {
    const dir = await followToCleanFleet(title);
    const { ExternalSecret } = byKind(dir, 'staging/default/billing.k8s.yaml');
    expect(ExternalSecret.spec.data[0].remoteRef.key).toBe('staging/billing');
    expect(Object.values(readTree(path.join(dir, 'dist'))).join()).not.toMatch(/^kind: (Cluster)?Secret/m);
  },

  async 'A canary'(title) {
    const dir = await followToCleanFleet(title);
    const { Deployment, Rollout, Service } = byKind(dir, 'staging/default/web.k8s.yaml');
    expect(containerOf(Deployment).image).toBe('ghcr.io/acme/web:3.2.0');
    expect(Deployment.spec).not.toHaveProperty('replicas');
    expect(Rollout.spec.selector).toEqual(Deployment.spec.selector);
    expect(Service.spec.selector).toEqual(Rollout.spec.selector.matchLabels);
    const scaled = '{"hosting": {"autoscaler": null, "minReplicas": 2, "maxReplicas": 10}}';
    expect(await outputOf(dir, `berth patch web '${scaled}'`)).toMatch(
      /minReplicas: added \(2\)[^]*maxReplicas: added \(10\)[^]*does not scale the pods that run/,
    );
  },

  async 'Add a cluster'(title) {
    const dir = await followToCleanFleet(title);
    for (const cluster of ['prod-eu', 'prod-us']) {
      expect(byKind(dir, `${cluster}/hello_hello/hello.k8s.yaml`)).toHaveProperty('Deployment');
      expect(byKind(dir, `_gitops/argocd/${cluster}.k8s.yaml`)).toHaveProperty('Application');
    }
  },

  async Release(title) {
    const dir = await followToCleanFleet(title, await follow('Add a cluster'));
    for (const folder of ['staging/hello', 'prod-eu/hello_hello', 'prod-us/hello_hello'])
      expect(containerOf(byKind(dir, `${folder}/hello.k8s.yaml`).Deployment).image).toMatch(/:1\.28-alpine$/);
  },

  async 'Check a repository that does not move'(title) {
    const dir = tempRepo();
    await follow(title, dir, () => commitAll(dir));
    expect(fs.readdirSync(dir).sort()).toEqual(['.git', '.github', 'k8s']);
    expect(readTree(path.join(dir, '.github'))['workflows/berth.yml']).toContain(
      'kustomize build overlays/prod',
    );
  },
};

test.each([...RECIPES.keys()])('the recipe "%s" does what it says', (title) => OUTCOMES[title]!(title));

test('the script in docs/library.md adds an object and patches a Deployment', async () => {
  const dir = copyOfExample();
  writeFiles(dir, { 'config/extend.js': blocksOf('docs/library.md', 'js')[0]!.text });
  await outputOf(dir, 'berth synth --strict --cluster staging');
  expect(byKind(dir, 'staging/ml/extend.app.k8s.yaml').ConfigMap.data).toEqual({ name: 'staging' });
  expect(byKind(dir, 'staging/ml/inference.k8s.yaml').Deployment.spec.minReadySeconds).toBe(10);
});

describe('the README', () => {
  const [finding, report] = blocksOf('README.md', 'text').map(({ text }) => text);

  test('shows a service that passes every check in a new repository', async () => {
    const dir = newRepository();
    writeFiles(dir, { 'config/resources/orders.yaml': blocksOf('README.md', 'yaml')[0]!.text });
    await outputOf(dir, 'berth check --strict');
  });

  test('shows the report and the finding that Berth prints', async () => {
    const dir = copyOfExample();
    const patch = blocksOf('README.md', 'sh').find(({ text }) => text.startsWith('berth patch'))!;
    expect(await outputOf(dir, patch.text.trim())).toContain(report);
    const file = 'config/resources/ml/inference.yaml';
    writeFiles(dir, { [file]: readPage(file).replace('512Mi', '32Gi') });
    expect((await berth(dir, ['check'])).stdout).toContain(finding);
  });
});

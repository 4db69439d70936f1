import fs from 'node:fs';
import path from 'node:path';
import { parse } from 'yaml';
import { berth } from '../support/cli';
import { readTree, tempRepo } from '../support/repo';

const CONFIG = `kind: Cluster
name: prod
---
kind: Resource
name: web
namespace: shop
image: example.com/web:1
env: {DB: {secretKeyRef: {name: db, key: url}}}
pod: {serviceAccountName: deployer}
`;

const SECRET = 'aHVudGVyMg==';
const live = (
  apiVersion: string,
  kind: string,
  name: string,
  fields: object = {},
  metadata: object = {},
) => ({
  apiVersion,
  kind,
  metadata: {
    name,
    namespace: 'shop',
    uid: 'a',
    resourceVersion: '7',
    annotations: { 'kubectl.kubernetes.io/last-applied-configuration': JSON.stringify(fields) },
    ...metadata,
  },
  ...fields,
  status: { phase: 'Active' },
});
const agent = {
  name: 'agent',
  image: 'agent:1',
  args: [SECRET],
  env: [{ name: 'KEY', value: SECRET }],
  resources: { requests: { cpu: '100m' } },
};
const template = {
  metadata: { labels: { app: 'agent' } },
  spec: { tolerations: [{ operator: 'Exists' }], containers: [agent] },
};
const ITEMS = [
  live('v1', 'ServiceAccount', 'deployer'),
  live('v1', 'Secret', 'db', { data: { url: SECRET } }),
  live('v1', 'ConfigMap', 'settings', { data: { password: SECRET } }),
  live('apps/v1', 'DaemonSet', 'agent', { spec: { selector: { matchLabels: { app: 'agent' } }, template } }),
  live(
    'v1',
    'Pod',
    'agent-x',
    { spec: template.spec },
    { ownerReferences: [{ apiVersion: 'apps/v1', kind: 'DaemonSet', name: 'agent' }] },
  ),
  live('v1', 'ServiceAccount', 'default'),
  live('v1', 'Namespace', 'shop'),
  live('apps/v1', 'Deployment', 'web'),
  live('rbac.authorization.k8s.io/v1', 'Role', 'reader'),
];

function record(cwd: string, items: object[], ...flags: string[]) {
  return berth(cwd, ['import', 'manifests', '-', '--external', ...flags], {
    stdin: JSON.stringify({ apiVersion: 'v1', kind: 'List', items }),
  });
}

const objectsIn = (cwd: string, name: string) =>
  parse(fs.readFileSync(path.join(cwd, 'config/bundles', name), 'utf8')).objects;

test('keeps what the checks read, and no value; the output stays as it was', async () => {
  const cwd = tempRepo({ 'config/fleet.yaml': CONFIG });
  expect((await berth(cwd, ['synth'])).stderr).toContain('missing-reference');
  const result = await record(cwd, ITEMS);
  expect(result.status).toBe(0);
  expect(JSON.stringify([result, readTree(cwd)])).not.toContain(SECRET);
  expect(objectsIn(cwd, 'external-prod-shop.yaml')).toEqual([
    { apiVersion: 'v1', kind: 'ServiceAccount', metadata: { name: 'deployer' } },
    { apiVersion: 'v1', kind: 'Secret', metadata: { name: 'db' }, data: { url: '' } },
    { apiVersion: 'v1', kind: 'ConfigMap', metadata: { name: 'settings' }, data: { password: '' } },
    {
      apiVersion: 'apps/v1',
      kind: 'DaemonSet',
      metadata: { name: 'agent' },
      spec: {
        selector: { matchLabels: { app: 'agent' } },
        template: {
          ...template,
          spec: { ...template.spec, containers: [{ name: 'agent', resources: agent.resources }] },
        },
      },
    },
  ]);
  expect(await berth(cwd, ['synth', '--check', '--strict'])).toMatchObject({ status: 0 });
});

test('a second import and a dry run write nothing', async () => {
  const cwd = tempRepo({ 'config/fleet.yaml': CONFIG });
  await record(cwd, ITEMS, '--dry-run');
  expect(Object.keys(readTree(cwd))).toEqual(['config/fleet.yaml']);
  await record(cwd, ITEMS);
  const files = readTree(cwd);
  expect((await record(cwd, ITEMS)).stdout).toMatch(/already in the config[^]*Nothing was written/);
  expect(readTree(cwd)).toEqual(files);
});

test('says what the checks now find', async () => {
  const { status, stderr } = await record(tempRepo({ 'config/fleet.yaml': CONFIG }), [
    live('v1', 'Secret', 'db', { data: { uri: SECRET } }),
  ]);
  expect([status, stderr]).toEqual([0, expect.stringContaining('reads the key "url"')]);
});

test('a CRD loses its descriptions, and keeps a property called description', async () => {
  const schema = (prose: object) => ({
    type: 'object',
    ...prose,
    properties: { description: { type: 'string', ...prose } },
  });
  const spec = (prose: object) => ({
    group: 'example.com',
    names: { kind: 'Note', plural: 'notes' },
    scope: 'Namespaced',
    versions: [{ name: 'v1', served: true, storage: true, schema: { openAPIV3Schema: schema(prose) } }],
  });
  const cwd = tempRepo({ 'config/fleet.yaml': CONFIG });
  await record(cwd, [
    live('apiextensions.k8s.io/v1', 'CustomResourceDefinition', 'notes.example.com', {
      spec: spec({ description: 'Prose.' }),
    }),
  ]);
  expect(objectsIn(cwd, 'external-prod.yaml')[0].spec).toEqual(spec({}));
});

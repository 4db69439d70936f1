import { stringify } from 'yaml';
import { renderClusters } from '../../../../src/fleet/output/render';
import { diagnosticsOf, findings } from '../documents';
import { importing } from '../../../actions/importer/support';
import { build } from '../../../support/fleet';
import {
  bundleIn,
  job,
  objectsInText,
  Repository,
  resourceIn,
  splitCluster,
  syncedCluster,
  TOOLS,
} from './support';

const ciphertext = (data: string) => `ENC[AES256_GCM,data:${data},iv:aXY=,tag:dGFn,type:str]`;

/** In the order in which `kubectl create secret` and SOPS write it. */
function encrypted(
  data: object = { user: ciphertext('dQ=='), password: ciphertext('cA==') },
  fields: object = {},
) {
  const enc = '-----BEGIN AGE ENCRYPTED FILE-----\nYWdl\n-----END AGE ENCRYPTED FILE-----\n';
  return {
    apiVersion: 'v1',
    data,
    kind: 'Secret',
    metadata: { creationTimestamp: null, namespace: 'shop', name: 'db' },
    ...fields,
    sops: {
      kms: [],
      age: [{ recipient: 'age1example', enc }],
      lastmodified: '2025-01-31T12:00:00Z',
      mac: ciphertext('bWFj'),
      encrypted_regex: '^(data|stringData)$',
      version: '3.9.0',
    },
  };
}

const flux = { patch: { spec: { decryption: { provider: 'sops' } } } };
const CLUSTER = syncedCluster({ flux });
const extension = { 'extend.js': 'module.exports = () => {};' };

test.each([
  ['a Bundle', [CLUSTER, bundleIn('shop', encrypted())], {}],
  ['a Resource', [splitCluster({ flux }), resourceIn('shop', 'web', { objects: [encrypted()] })], {}],
  ['a config with extend.js', [CLUSTER, bundleIn('shop', encrypted())], extension],
  [
    'an override, which replaces an earlier one whole',
    [
      CLUSTER,
      resourceIn('shop', 'web', {
        objects: [encrypted({ other: ciphertext('bw==') })],
        overrides: { prod: { objects: [encrypted()] } },
      }),
    ],
    {},
  ],
])('an encrypted Secret in %s keeps its values and their order', (_, documents, files) => {
  const fleet = build({ 'fleet.yaml': documents.map((each) => stringify(each)).join('---\n'), ...files });
  expect(fleet.diagnostics).toEqual([]);
  const written = renderClusters(fleet.clusters).filter(({ path }) => path.endsWith('.yaml'));
  const secret = written.flatMap(({ text }) => objectsInText(text)).find(({ kind }) => kind === 'Secret');
  expect(JSON.stringify(secret)).toBe(JSON.stringify(encrypted()));
});

test.each([
  [
    'a registry login',
    encrypted({ '.dockerconfigjson': ciphertext('eA==') }, { type: 'kubernetes.io/dockerconfigjson' }),
    [],
  ],
  ['a value added after encryption', encrypted({ user: 'YWRtaW4=' }), ['secret-in-git objects[0].data']],
  [
    'a TLS Secret with no key',
    encrypted({ 'tls.crt': ciphertext('eA==') }, { type: 'kubernetes.io/tls' }),
    ['invalid-value objects[0].type'],
  ],
  ['a misspelt field', encrypted({}, { imutable: true }), ['unknown-field objects[0].imutable']],
  [
    'ciphertext without its sops block',
    { ...encrypted({ user: ciphertext('eA==') }), sops: undefined },
    ['invalid-value objects[0].data.user'],
  ],
])('%s is still checked', (_, secret, expected) => {
  expect(findings(CLUSTER, bundleIn('shop', secret))).toEqual(expected);
});

test.each([[{ flux: {} }], [{ argocd: TOOLS.argocd }]])('under %j, nothing decrypts it', (tools) => {
  expect(findings(syncedCluster(tools), bundleIn('shop', encrypted()))).toEqual([
    'sync-fails objects[0].sops',
  ]);
});

test('each tool must decrypt for itself, and Argo CD would not refuse the ciphertext', () => {
  const verdicts = (tools: object) => diagnosticsOf(syncedCluster(tools), bundleIn('shop', encrypted()));
  expect(verdicts({ flux: {} })).toMatchObject([{ severity: 'warning' }]);
  expect(verdicts({ flux, argocd: TOOLS.argocd })).toMatchObject([
    { severity: 'error', message: expect.stringContaining('gitops.argocd') },
  ]);
});

test('a diff does not call it kept when its Application is deleted, since it lacks Delete=false', async () => {
  const annotations = { 'argocd.argoproj.io/sync-options': 'Prune=false' };
  const secret = encrypted(undefined, { metadata: { namespace: 'shop', name: 'db', annotations } });
  const cluster = splitCluster({ argocd: { name: 'eu', patch: { spec: { source: { plugin: {} } } } } });
  const repository = new Repository();
  await repository.synth([cluster, resourceIn('shop', 'web'), bundleIn('shop', secret)]);
  const isKeptIn = async (namespace: string) =>
    (await repository.diff([cluster, resourceIn(namespace, 'web')])).kept.some(
      ({ name }: any) => name === 'db',
    );
  expect([await isKeptIn('shop'), await isKeptIn('other')]).toEqual([true, false]);
});

test('the importer keeps an encrypted Secret as it is', async () => {
  const secret = encrypted(undefined, { metadata: { namespace: 'shop', name: 'db' } });
  const result = await importing([secret]);
  expect(JSON.stringify(result.find('Secret', 'db'))).toBe(JSON.stringify(secret));
});

test('a ConfigMap may be encrypted too', () => {
  const settings = bundleIn('shop', { ...encrypted(), kind: 'ConfigMap' });
  expect(findings(CLUSTER, settings)).toEqual([]);
  expect(findings(syncedCluster({ flux: {} }), settings)).toEqual(['sync-fails objects[0].sops']);
});

test.each([
  ['stringData', ciphertext('cA==')],
  ['stringData', `[db]\npassword = ${ciphertext('cA==')}\n`],
  ['data', Buffer.from(ciphertext('cA==')).toString('base64')],
])('nothing can decrypt a value in %s without its sops block', (field, password) => {
  const secret = { apiVersion: 'v1', kind: 'Secret', metadata: { name: 'db' }, [field]: { password } };
  expect(diagnosticsOf(CLUSTER, bundleIn('shop', secret))).toMatchObject([
    { code: 'sync-fails', severity: 'error', path: `objects[0].${field}.password` },
  ]);
});

test('nor one in a pod, though Flux decrypts a whole file in a Secret', () => {
  const containers = [{ name: 'a', image: 'a:1', env: [{ name: 'A', value: ciphertext('cA==') }] }];
  expect(findings(CLUSTER, bundleIn('shop', job({}, { containers })))).toEqual([
    'sync-fails objects[0].spec.template.spec.containers[0].env[0].value',
  ]);
  const file = Buffer.from(stringify(encrypted())).toString('base64');
  const secret = { apiVersion: 'v1', kind: 'Secret', metadata: { name: 'db' }, data: { 'a.yaml': file } };
  expect(findings(CLUSTER, bundleIn('shop', secret))).toEqual([]);
});

test("nor one in a Resource's own environment", () => {
  const web = resourceIn('shop', 'web', {
    env: { A: ciphertext('cA==') },
    workers: { mail: { args: ['mail'] } },
  });
  expect(findings(CLUSTER, web)).toEqual(['sync-fails env.A']);
});

test.each([
  `[db]\npassword = ${ciphertext('cA==')}\n[sops]\nmac = ${ciphertext('bWFj')}\n`,
  "grep -qF 'ENC[AES256_GCM,data:' file",
])('a file that holds %j has lost nothing', (text) => {
  const settings = { apiVersion: 'v1', kind: 'ConfigMap', metadata: { name: 'db' }, data: { file: text } };
  expect(findings(CLUSTER, bundleIn('shop', settings))).toEqual([]);
});

test("a ConfigMap's binaryData may be encrypted too", () => {
  const settings = { ...encrypted(), kind: 'ConfigMap', binaryData: { a: ciphertext('cA==') } };
  expect(findings(CLUSTER, bundleIn('shop', settings))).toEqual([]);
});

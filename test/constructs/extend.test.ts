import { renderClusters } from '../../src/output/render';
import { build, findingsOf, objectOf } from '../support/fleet';

const CONFIG =
  'kind: Cluster\nname: eu\n---\nkind: Cluster\nname: us\n---\nkind: Resource\nname: web\nimage: i\nclusters: all\nlabels: {constructor: x}\n';
const extended = (body: string) =>
  build({
    'all.yaml': CONFIG,
    'extend.js': `const { ApiObject, JsonPatch } = require('cdk8s');\nmodule.exports = (chart, cluster) => {\n${body}\n};\n`,
  });
const FIND = "chart.node.findChild('default:web').node.findChild('Deployment')";

test('a script that adds nothing changes no byte', () => {
  expect(renderClusters(extended('').clusters)).toEqual(
    renderClusters(build({ 'all.yaml': CONFIG }).clusters),
  );
});

test('what it adds is written for each cluster, with its Namespace', () => {
  const fleet = extended(
    "new ApiObject(chart, 'a', { apiVersion: 'v1', kind: 'ConfigMap', metadata: { name: 'a', namespace: 'ops' }, data: { on: cluster.name } });",
  );
  expect(fleet.diagnostics).toEqual([]);
  expect(['eu', 'us'].map((name) => objectOf(fleet, 'ConfigMap', name).data.on)).toEqual(['eu', 'us']);
  expect(fleet.clusters[0]!.manifestFiles.map(({ file }) => file).sort()).toEqual([
    'default/web.k8s.yaml',
    'ops/00-namespace.k8s.yaml',
    'ops/extend.app.k8s.yaml',
  ]);
});

test('cdk8s-plus constructs work', () => {
  const fleet = extended("new (require('cdk8s-plus-28').ConfigMap)(chart, 'settings').addData('a', 'b');");
  expect(objectOf(fleet, 'ConfigMap')).toMatchObject({
    metadata: { namespace: 'default' },
    data: { a: 'b' },
  });
});

test('a patch or label on one cluster shows there and nowhere else', () => {
  const fleet = extended(`if (cluster.name !== 'eu') return;
${FIND}.addJsonPatch(JsonPatch.add('/spec/minReadySeconds', 5));
${FIND}.metadata.addLabel('team', 'a');`);
  expect(objectOf(fleet, 'Deployment', 'eu').spec.minReadySeconds).toBe(5);
  expect(objectOf(fleet, 'Deployment', 'eu').metadata.labels.team).toBe('a');
  expect(JSON.stringify(objectOf(fleet, 'Deployment', 'us'))).not.toMatch(/minReadySeconds|team/);
});

test.each([
  ["throw new Error('no');", 'invalid-value'],
  [
    "new ApiObject(chart, 'a', { apiVersion: 'v1', kind: 'ConfigMap', metadata: { name: 'a' }, date: {} });",
    'unknown-field',
  ],
  [`${FIND}.addJsonPatch(JsonPatch.add('/spec/replicas', -1));`, 'invalid-value'],
  [`${FIND}.addJsonPatch(JsonPatch.add('/no/such/path', 1));`, 'invalid-value'],
  ['const = 1;', 'syntax'],
])('%s is one finding at its line', (body, code) => {
  expect(findingsOf(extended(body))).toEqual([`${code} extend.js:3`]);
});

test.each([
  'module.exports = {};',
  'module.exports = async () => {};',
  'export default () => {};',
  "require('./missing');",
])('%s is refused', (script) => {
  expect(build({ 'all.yaml': CONFIG, 'extend.js': script }).diagnostics).toMatchObject([
    { severity: 'error', file: 'config/extend.js' },
  ]);
});

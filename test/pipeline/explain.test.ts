import { berth } from '../support/cli';
import { tempRepo } from '../support/repo';

const explain = (resource: string) =>
  berth(tempRepo({ 'config/c.yaml': 'kind: Cluster\nname: c', 'config/web.yaml': resource }), [
    'explain',
    'web',
  ]);

test('explain shows what was cleared, and the defaults in force', async () => {
  const { stdout } = await explain(`kind: Resource
name: web
image: web:1
hosting: {cpu: 1, maxReplicas: 3, pdb: {maxUnavailable: 1}}
overrides:
  c: {hosting: {pdb: null}}
`);
  expect(stdout).toMatch(/hosting\.pdb +\(cleared\) +override c +config\/web\.yaml:6/);
  expect(stdout).toMatch(/hosting\.targetCpuUtilization +80 +built-in default/);
  expect(stdout).toMatch(/hosting\.maxSurge +25% +built-in default/);
});

test('a resource whose file does not parse is not called missing', async () => {
  const { status, stderr } = await explain('kind: Resource\nname: web\nports: [');
  expect([status, stderr]).toEqual([1, expect.stringContaining('"web" could not be read')]);
});

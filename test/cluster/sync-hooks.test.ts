import type { KubeObject } from '../../src/values/object';
import { useControlPlane } from './support/control-plane';
import { addNodes } from './support/nodes';
import { createNamespace } from './support/revisions';
import { Application } from './support/sync';

const ARGO = 'argocd.argoproj.io';
const cluster = useControlPlane();

beforeAll(() => addNodes(cluster, { name: 'general' }));

function job(
  namespace: string,
  annotations: Record<string, string>,
  image = 'migrate:1',
  pod = {},
): KubeObject {
  const spec = { restartPolicy: 'Never', containers: [{ name: 'main', image }], ...pod };
  const metadata = { name: 'migrate', namespace, annotations };
  return { apiVersion: 'batch/v1', kind: 'Job', metadata, spec: { template: { spec } } };
}

test.each([
  ['client', { [`${ARGO}/hook`]: 'PreSync' }],
  ['client', { [`${ARGO}/sync-options`]: 'Force=true,Replace=true' }],
  ['server', { 'kustomize.toolkit.fluxcd.io/force': 'enabled' }],
] as const)('by %s-side apply, a Job with %j takes a new image', async (mode, annotations) => {
  const namespace = Object.keys(annotations)[0]!.split('/')[1]!;
  await createNamespace(cluster, namespace);
  const application = new Application(cluster, mode);
  await application.sync([job(namespace, annotations)]);
  const next = job(namespace, annotations, 'migrate:2');
  await application.sync([next]);
  expect((await cluster.get(next)).spec.template.spec.containers[0].image).toBe('migrate:2');
});

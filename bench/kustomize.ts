/** The fleet as one base and an overlay for each service. */
import { namespacesOf, writeFile, type Service } from './fleet';

const BASE = `apiVersion: apps/v1
kind: Deployment
metadata: { name: svc }
spec:
  template:
    spec:
      containers: [{ name: svc }]
---
apiVersion: v1
kind: Service
metadata: { name: svc }
spec: { ports: [] }
---
apiVersion: policy/v1
kind: PodDisruptionBudget
metadata: { name: svc }
spec:
  selector: { matchLabels: {} }
`;

/** Returns a folder for each namespace. `overlays` itself holds them all. */
export function writeOverlays(dir: string, fleet: readonly Service[]): string[] {
  const write = (file: string, value: object): void =>
    writeFile(dir, `overlays/${file}`, JSON.stringify(value));
  writeFile(dir, 'overlays/base/objects.yaml', BASE);
  write('base/kustomization.yaml', {
    resources: ['objects.yaml'],
    labels: [{ pairs: { 'app.kubernetes.io/managed-by': 'berth' } }],
  });
  for (const entry of fleet) write(`${entry.namespace}/${entry.name}/kustomization.yaml`, overlay(entry));
  write('kustomization.yaml', { resources: namespacesOf(fleet) });
  return namespacesOf(fleet).map((name) => {
    const members = fleet.filter(({ namespace }) => namespace === name).map((entry) => entry.name);
    write(`${name}/namespace.yaml`, { apiVersion: 'v1', kind: 'Namespace', metadata: { name } });
    write(`${name}/kustomization.yaml`, { resources: ['namespace.yaml', ...members] });
    return `overlays/${name}`;
  });
}

function overlay(s: Service): object {
  const container = {
    name: s.name,
    image: s.image,
    ports: [{ containerPort: s.port }],
    env: Object.entries(s.env).map(([name, value]) => ({ name, value })),
    resources: { requests: { cpu: s.cpu, memory: s.memory } },
  };
  const rolling = { type: 'RollingUpdate', rollingUpdate: { maxSurge: '25%', maxUnavailable: '25%' } };
  return {
    resources: ['../../base'],
    namespace: s.namespace,
    nameSuffix: s.name.slice('svc'.length),
    labels: [{ pairs: { 'app.kubernetes.io/name': s.name }, includeSelectors: true }],
    patches: [
      patch('Deployment', {
        '/spec/replicas': s.replicas,
        '/spec/strategy': s.strategy === 'Recreate' ? { type: 'Recreate' } : rolling,
        '/spec/template/spec/nodeSelector': { pool: s.nodePool },
        '/spec/template/spec/tolerations': [
          { key: 'dedicated', operator: 'Equal', value: s.nodePool, effect: 'NoSchedule' },
        ],
        '/spec/template/spec/containers': [container],
      }),
      patch('Service', { '/spec/ports': [{ port: s.port, targetPort: s.port }] }),
      patch('PodDisruptionBudget', { '/spec/minAvailable': s.minAvailable }),
    ],
  };
}

function patch(kind: string, values: Record<string, unknown>): object {
  const operations = Object.entries(values).map(([path, value]) => ({ op: 'add', path, value }));
  return { target: { kind }, patch: JSON.stringify(operations) };
}

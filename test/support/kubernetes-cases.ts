import { VALID_OBJECTS } from './kubernetes';

/** One of the valid objects, as `Kind/name`; a dotted path in it; and a new value, or undefined to remove it. */
type Change = [object: string, path: string, value: unknown];

const DEFINITION = {
  apiVersion: 'apiextensions.k8s.io/v1',
  kind: 'CustomResourceDefinition',
  metadata: { name: 'pets.example.com' },
  spec: {
    group: 'example.com',
    scope: 'Namespaced',
    names: { plural: 'pets', kind: 'Pet' },
    versions: [{ name: 'v1', served: true, storage: true, schema: { openAPIV3Schema: { type: 'object' } } }],
  },
};

const CONTROLLER = {
  apiVersion: 'v1',
  kind: 'ReplicationController',
  metadata: { name: 'old', namespace: 'default' },
  spec: {
    template: {
      metadata: { labels: { app: 'old' } },
      spec: { containers: [{ name: 'web', image: 'web:1' }] },
    },
  },
};

const POD = 'spec.template.spec';
const MAIN = `${POD}.containers.0`;
const PATH = 'spec.rules.0.http.paths.0';

/** Changes that the API server refuses, each with the path that Berth blames if that is not the changed one. */
export const REFUSED: (Change | [...Change, blamed: string])[] = [
  ['Deployment/web', 'metadata.name', 'Web'],
  ['Deployment/web', 'metadata.labels.team', 'a b'],
  ['Deployment/web', 'metadata.annotations.big', 'a'.repeat(262_144), 'metadata.annotations'],
  ['Deployment/web', 'metadata.creationTimestamp', '2025-02-30T12:00:00Z'],
  ['Deployment/web', 'spec', undefined],
  ['Deployment/web', 'spec.replica', 2],
  ['Deployment/web', 'spec.replicas', '2'],
  ['Deployment/web', 'spec.replicas', -1],
  ['Deployment/web', 'spec.minReadySeconds', 600],
  ['Deployment/web', 'spec.selector', {}],
  ['Deployment/web', 'spec.template.metadata.labels.tier', 'back'],
  ['Deployment/web', 'spec.strategy.type', 'Recreate', 'spec.strategy.rollingUpdate'],
  ['Deployment/web', 'spec.strategy.rollingUpdate.maxUnavailable', '0%'],
  ['Deployment/web', `${POD}.restartPolicy`, 'Never'],
  ['Deployment/web', `${POD}.terminationGracePeriodSeconds`, 4, `${MAIN}.lifecycle.preStop.sleep.seconds`],
  ['Deployment/web', `${MAIN}.image`, undefined],
  ['Deployment/web', `${MAIN}.ports.0.containerPort`, 65_536],
  ['Deployment/web', `${MAIN}.ports.1.name`, 'http', `${MAIN}.ports.1`],
  ['Deployment/web', `${MAIN}.env.1.name`, 'MODE', `${MAIN}.env.1`],
  ['Deployment/web', `${MAIN}.env.1.name`, 'A=B'],
  ['Deployment/web', `${MAIN}.env.1.value`, 'both'],
  ['Deployment/web', `${MAIN}.env.3.valueFrom.fieldRef.fieldPath`, 'metadata.labels'],
  ['Deployment/web', `${MAIN}.env.5.valueFrom.resourceFieldRef.divisor`, '2Mi'],
  ['Deployment/web', `${MAIN}.resources.requests.memory`, '2Gi'],
  [
    'Deployment/web',
    `${MAIN}.resources.requests`,
    { 'example.com/fpga': 1 },
    `${MAIN}.resources.requests.example.com/fpga`,
  ],
  ['Deployment/web', `${MAIN}.resources.limits.gpu`, 1],
  ['Deployment/web', `${MAIN}.resources.limits.hugepages-2Mi`, '3Mi'],
  ['Deployment/web', `${MAIN}.livenessProbe.grpc`, undefined, `${MAIN}.livenessProbe`],
  ['Deployment/web', `${MAIN}.livenessProbe.successThreshold`, 2],
  ['Deployment/volumes', `${MAIN}.volumeMounts.0.name`, 'cahce'],
  ['Deployment/volumes', `${MAIN}.volumeMounts.0.subPath`, '../up'],
  ['Deployment/volumes', `${MAIN}.volumeDevices.0.name`, 'keys'],
  ['Deployment/volumes', `${POD}.volumes.3.emptyDir`, {}, `${POD}.volumes.3.secret`],
  ['Deployment/volumes', `${POD}.volumes.2.configMap.defaultMode`, 644],
  ['Deployment/volumes', `${POD}.volumes.8.projected.sources.0.serviceAccountToken.expirationSeconds`, 60],
  [
    'DaemonSet/placed',
    'spec.updateStrategy.rollingUpdate.maxUnavailable',
    undefined,
    'spec.updateStrategy.rollingUpdate',
  ],
  ['DaemonSet/placed', `${POD}.tolerations.0.value`, 'yes'],
  ['DaemonSet/placed', `${POD}.topologySpreadConstraints.0.maxSkew`, 0],
  [
    'DaemonSet/placed',
    `${POD}.affinity.nodeAffinity.preferredDuringSchedulingIgnoredDuringExecution.0.weight`,
    101,
  ],
  ['DaemonSet/placed', `${POD}.dnsConfig`, undefined, `${POD}.dnsPolicy`],
  ['StatefulSet/db', `${POD}.initContainers.0.name`, 'db'],
  [
    'StatefulSet/db',
    `${POD}.initContainers.1.restartPolicy`,
    undefined,
    `${POD}.initContainers.1.startupProbe`,
  ],
  ['StatefulSet/db', `${POD}.resources.requests.cpu`, '500m'],
  [
    'StatefulSet/db',
    `${MAIN}.securityContext.capabilities.add.0`,
    'CAP_SYS_ADMIN',
    `${MAIN}.securityContext`,
  ],
  ['StatefulSet/db', 'spec.volumeClaimTemplates', undefined, `${MAIN}.volumeMounts.0.name`],
  ['ReplicationController/old', 'spec.selector', { app: 'new' }, 'spec.template.metadata.labels.app'],
  ['Job/batch', `${POD}.restartPolicy`, undefined],
  ['Job/batch', 'spec.completions', undefined],
  ['CronJob/nightly', 'metadata.name', 'a'.repeat(53)],
  ['CronJob/nightly', 'spec.schedule', '0 0 * * 7'],
  ['CronJob/nightly', 'spec.schedule', '0 0 0 * * *'],
  ['CronJob/nightly', 'spec.timeZone', 'europe/berlin'],
  ['Service/web', 'metadata.name', '1st'],
  ['Service/web', 'spec.ports.1.name', undefined],
  ['Service/web', 'spec.ports.0.nodePort', 30_080],
  ['Service/web', 'spec.externalTrafficPolicy', 'Local'],
  ['Service/web', 'spec.ipFamilies', ['IPv4', 'IPv6'], 'spec.ipFamilyPolicy'],
  ['Service/public', 'spec.clusterIP', 'None'],
  ['Service/public', 'spec.loadBalancerSourceRanges.0', '10.0.0.1'],
  ['Ingress/web', 'spec.rules.0.host', 'https://shop.example.com'],
  ['Ingress/web', `${PATH}.path`, 'shop'],
  ['Ingress/web', `${PATH}.backend.service.port`, {}],
  ['NetworkPolicy/web', 'spec.egress.0.to.0.ipBlock.except.0', '11.0.0.0/16'],
  ['HorizontalPodAutoscaler/web', 'spec.minReplicas', 0],
  ['HorizontalPodAutoscaler/web', 'spec.maxReplicas', 1],
  ['PodDisruptionBudget/web', 'spec.minAvailable', '50.5%'],
  ['PodDisruptionBudget/web', 'spec.maxUnavailable', 1],
  ['PersistentVolumeClaim/data', 'spec.accessModes', []],
  ['PersistentVolumeClaim/data', 'spec.resources.requests.storage', '0'],
  ['ConfigMap/web', 'data.a/b', 'text'],
  ['ConfigMap/web', 'data.color', 'é'.repeat(524_287), ''],
  ['Secret/web', 'data.token', 'not base64'],
  ['Secret/web', 'type', 'kubernetes.io/basic-auth'],
  ['Role/web:reader', 'rules.0.apiGroups', undefined],
  ['ClusterRoleBinding/metrics', 'subjects.0.namespace', undefined],
  ['ResourceQuota/shop', 'spec.scopes.1', 'Terminating', 'spec.scopes'],
  ['LimitRange/shop', 'spec.limits.0.default.cpu', '3'],
  ['IngressClass/nginx', 'spec.controller', 'nginx'],
  ['CustomResourceDefinition/pets.example.com', 'metadata.name', 'pets'],
  ['CustomResourceDefinition/pets.example.com', 'spec.versions.0.storage', false, 'spec.versions'],
  ['CustomResourceDefinition/pets.example.com', 'spec.versions.0.schema', undefined],
  [
    'Namespace/shop',
    'metadata.labels',
    { 'pod-security.kubernetes.io/warn': 'strict' },
    'metadata.labels.pod-security.kubernetes.io/warn',
  ],
];

/** Changes that look wrong, and that the API server accepts. */
export const ACCEPTED: Change[] = [
  ['Deployment/web', `${MAIN}.env.0.name`, '2fa:Issuer'],
  ['Deployment/web', 'metadata.creationTimestamp', null],
  ['Deployment/web', 'status', { conditions: [{ type: 'Available' }] }],
  ['Deployment/web', 'spec.strategy.rollingUpdate.maxSurge', '200%'],
  ['Deployment/web', `${MAIN}.resources.requests.cpu`, 0.5],
  ['Deployment/web', `${MAIN}.resources.requests.memory`, 1e9],
  ['Deployment/web', `${MAIN}.imagePullPolicy`, ''],
  ['Deployment/web', `${MAIN}.restartPolicy`, 'Always'],
  ['Deployment/volumes', `${POD}.volumes.0.emptyDir`, null],
  ['CronJob/nightly', 'spec.schedule', '@every 1h30m'],
  ['CronJob/nightly', 'spec.schedule', '5/10 ? * * 0,SAT'],
  ['CronJob/nightly', 'spec.timeZone', 'Asia/Kolkata'],
  ['Service/public', 'spec.ports.0.nodePort', 30_080],
  ['Service/web', 'spec.ipFamilyPolicy', 'PreferDualStack'],
  ['PodDisruptionBudget/web', 'spec.minAvailable', undefined],
  ['ConfigMap/web', 'data.color', '\n'.repeat(1_048_573)],
  ['ConfigMap/web', 'data.constructor', 'text'],
  ['RoleBinding/web', 'subjects', []],
  ['ReplicationController/old', 'spec.selector', {}],
  ['CustomResourceDefinition/pets.example.com', 'spec.versions.0.served', undefined],
];

const twice = (item: unknown) => [item, item];

/** Lists with one item twice, and whether a plain create accepts them. Server-side apply accepts none. */
export const TWINS: [...Change, created: boolean][] = [
  ['Deployment/web', `${MAIN}.env`, twice({ name: 'A', value: 'a' }), true],
  ['Deployment/web', `${MAIN}.ports`, twice({ containerPort: 80 }), true],
  ['Deployment/web', `${POD}.imagePullSecrets`, twice({ name: 'registry' }), true],
  ['Deployment/web', `${POD}.hostAliases`, twice({ ip: '192.0.2.1', hostnames: ['a'] }), true],
  ['ConfigMap/web', 'metadata.finalizers', twice('example.com/keep'), true],
  ['ServiceAccount/db', 'secrets', twice({ name: 'token' }), true],
  ['Deployment/web', `${MAIN}.ports`, twice({ containerPort: 80, name: 'http' }), false],
  ['Deployment/web', `${MAIN}.ports`, twice({ containerPort: 80, hostPort: 80 }), false],
  ['Deployment/web', `${POD}.schedulingGates`, twice({ name: 'gate' }), false],
  ['Deployment/web', `${POD}.containers`, twice({ name: 'a', image: 'a' }), false],
  ['Service/web', 'spec.ports', ['a', 'b'].map((name) => ({ name, port: 80 })), false],
];

export function changed(...[object, path, value]: [...Change, ...unknown[]]): any {
  const copy = structuredClone(
    [...VALID_OBJECTS, DEFINITION, CONTROLLER].find(
      ({ kind, metadata }) => `${kind}/${metadata.name}` === object,
    ),
  );
  const steps = path.split('.');
  const parent = steps.slice(0, -1).reduce((inner, step) => inner[step], copy);
  parent[steps.at(-1)!] = value;
  return JSON.parse(JSON.stringify(copy));
}

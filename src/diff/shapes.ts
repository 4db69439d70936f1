import { getIn, own, type Json, type JsonObject } from '../values/json';
import { groupOf, type KubeObject } from '../values/object';

/** What the API server makes of one map, or of each map in a list. */
export interface Shape {
  /** Fields that mean the same when absent. The value may depend on the field's siblings. */
  readonly defaults?: Readonly<Record<string, Json | ((siblings: JsonObject) => Json | undefined)>>;
  /** Fields that hold a quantity, or a map of quantities. */
  readonly quantities?: readonly string[];
  readonly fields?: Readonly<Record<string, Shape>>;
  /** Rewrites spellings that the server takes as one. */
  readonly respell?: (value: JsonObject) => JsonObject;
}

const METADATA: Shape = { defaults: { labels: {}, annotations: {} } };
const LABEL_SELECTOR: Shape = { defaults: { matchLabels: {} } };
const RESOURCES: Shape = { defaults: { requests: {}, limits: {} }, quantities: ['requests', 'limits'] };

const HANDLERS = {
  httpGet: { defaults: { path: '/', scheme: 'HTTP', host: '' } },
  tcpSocket: { defaults: { host: '' } },
  grpc: { defaults: { service: '' } },
};

const PROBE: Shape = {
  defaults: {
    initialDelaySeconds: 0,
    timeoutSeconds: 1,
    periodSeconds: 10,
    successThreshold: 1,
    failureThreshold: 3,
  },
  fields: HANDLERS,
};

const FIELD_SOURCE: Shape = {
  fields: {
    fieldRef: { defaults: { apiVersion: 'v1' } },
    resourceFieldRef: { defaults: { divisor: '0', containerName: '' }, quantities: ['divisor'] },
  },
};

const CONTAINER: Shape = {
  defaults: {
    imagePullPolicy: ({ image }) => pullPolicyFor(String(image)),
    terminationMessagePath: '/dev/termination-log',
    terminationMessagePolicy: 'File',
    resources: {},
    workingDir: '',
    stdin: false,
    stdinOnce: false,
    tty: false,
  },
  fields: {
    env: { defaults: { value: '' }, fields: { valueFrom: FIELD_SOURCE } },
    envFrom: { defaults: { prefix: '' } },
    ports: { defaults: { protocol: 'TCP', name: '', hostPort: 0, hostIP: '' } },
    volumeMounts: { defaults: { readOnly: false, subPath: '', subPathExpr: '' } },
    resources: RESOURCES,
    readinessProbe: PROBE,
    livenessProbe: PROBE,
    startupProbe: PROBE,
    lifecycle: { fields: { postStart: { fields: HANDLERS }, preStop: { fields: HANDLERS } } },
  },
};

const CLAIM_SPEC: Shape = {
  defaults: { volumeMode: 'Filesystem', volumeName: '' },
  fields: { resources: RESOURCES, selector: LABEL_SELECTOR },
};

const FILE_MODE = { defaultMode: 0o644 };
const WRITABLE: Shape = { defaults: { readOnly: false } };

const VOLUME: Shape = {
  respell: (volume) => (Object.keys(volume).length === 1 ? { ...volume, emptyDir: {} } : volume),
  fields: {
    configMap: { defaults: FILE_MODE },
    secret: { defaults: FILE_MODE },
    downwardAPI: { defaults: FILE_MODE, fields: { items: FIELD_SOURCE } },
    projected: {
      defaults: FILE_MODE,
      fields: {
        sources: {
          fields: {
            serviceAccountToken: { defaults: { expirationSeconds: 3600, audience: '' } },
            downwardAPI: { fields: { items: FIELD_SOURCE } },
          },
        },
      },
    },
    emptyDir: { defaults: { medium: '' }, quantities: ['sizeLimit'] },
    hostPath: { defaults: { type: '' } },
    persistentVolumeClaim: WRITABLE,
    nfs: WRITABLE,
    ephemeral: { fields: { volumeClaimTemplate: claimTemplate({}) } },
  },
};

// `enableServiceLinks` and requests taken from limits are filled in on pods only: in a template they are changes.
const POD_SPEC: Shape = {
  respell: ({ serviceAccount, ...spec }) => ({
    ...spec,
    serviceAccountName: spec.serviceAccountName || serviceAccount,
  }),
  defaults: {
    restartPolicy: 'Always',
    dnsPolicy: 'ClusterFirst',
    schedulerName: 'default-scheduler',
    terminationGracePeriodSeconds: 30,
    securityContext: {},
    nodeSelector: {},
    hostNetwork: false,
    hostPID: false,
    hostIPC: false,
    serviceAccountName: '',
    priorityClassName: '',
    nodeName: '',
    hostname: '',
    subdomain: '',
  },
  quantities: ['overhead'],
  fields: {
    containers: CONTAINER,
    initContainers: CONTAINER,
    volumes: VOLUME,
    resources: RESOURCES,
    tolerations: { defaults: { key: '', operator: '', value: '', effect: '' } },
    topologySpreadConstraints: { fields: { labelSelector: LABEL_SELECTOR } },
  },
};

const POD_TEMPLATE: Shape = { defaults: { metadata: {} }, fields: { metadata: METADATA, spec: POD_SPEC } };
const WORKLOAD_FIELDS = { selector: LABEL_SELECTOR, template: POD_TEMPLATE };
const HISTORY = { revisionHistoryLimit: 10, minReadySeconds: 0 };
const QUANTITY_TARGET: Shape = { fields: { target: { quantities: ['value', 'averageValue'] } } };
const POLICY_RULES: Shape = { fields: { ports: { defaults: { protocol: 'TCP' } } } };

const JOB_SPEC: Shape = {
  respell: (spec) =>
    spec.completions == null && spec.parallelism == null ? { ...spec, completions: 1 } : spec,
  defaults: {
    parallelism: 1,
    backoffLimit: 6,
    completionMode: 'NonIndexed',
    suspend: false,
    manualSelector: false,
  },
  fields: WORKLOAD_FIELDS,
};

const BINDING: Shape = {
  fields: {
    roleRef: { defaults: { apiGroup: 'rbac.authorization.k8s.io' } },
    subjects: {
      defaults: { apiGroup: ({ kind }) => (kind === 'ServiceAccount' ? '' : 'rbac.authorization.k8s.io') },
    },
  },
};

// No workload's `replicas` has a default here: left out, it belongs to an autoscaler, which is not the same as 1.
const SHAPES: Readonly<Record<string, Shape>> = {
  'apps/Deployment': withSpec({
    defaults: { ...HISTORY, progressDeadlineSeconds: 600, paused: false, strategy: {} },
    fields: { ...WORKLOAD_FIELDS, strategy: rollingUpdate({ maxSurge: '25%', maxUnavailable: '25%' }) },
  }),
  'apps/DaemonSet': withSpec({
    defaults: { ...HISTORY, updateStrategy: {} },
    fields: { ...WORKLOAD_FIELDS, updateStrategy: rollingUpdate({ maxSurge: 0, maxUnavailable: 1 }) },
  }),
  'apps/StatefulSet': withSpec({
    defaults: {
      ...HISTORY,
      serviceName: '',
      podManagementPolicy: 'OrderedReady',
      updateStrategy: {},
      persistentVolumeClaimRetentionPolicy: {},
    },
    fields: {
      ...WORKLOAD_FIELDS,
      updateStrategy: rollingUpdate({ partition: 0 }),
      persistentVolumeClaimRetentionPolicy: { defaults: { whenDeleted: 'Retain', whenScaled: 'Retain' } },
      volumeClaimTemplates: claimTemplate({
        apiVersion: 'v1',
        kind: 'PersistentVolumeClaim',
        status: { phase: 'Pending' },
      }),
    },
  }),
  'apps/ReplicaSet': withSpec({ fields: WORKLOAD_FIELDS }),
  'batch/Job': withSpec(JOB_SPEC),
  'batch/CronJob': withSpec({
    defaults: {
      concurrencyPolicy: 'Allow',
      suspend: false,
      successfulJobsHistoryLimit: 3,
      failedJobsHistoryLimit: 1,
    },
    fields: {
      jobTemplate: {
        defaults: { metadata: {} },
        fields: { metadata: METADATA, spec: { fields: WORKLOAD_FIELDS } },
      },
    },
  }),
  '/Pod': withSpec(POD_SPEC),
  '/Service': withSpec({
    defaults: {
      type: 'ClusterIP',
      clusterIP: '',
      sessionAffinity: 'None',
      internalTrafficPolicy: 'Cluster',
      externalTrafficPolicy: 'Cluster',
      allocateLoadBalancerNodePorts: true,
      publishNotReadyAddresses: false,
    },
    fields: { ports: { defaults: { protocol: 'TCP', name: '', targetPort: ({ port }) => port } } },
  }),
  '/PersistentVolumeClaim': withSpec(CLAIM_SPEC),
  '/PersistentVolume': withSpec({
    defaults: { volumeMode: 'Filesystem', persistentVolumeReclaimPolicy: 'Retain' },
    quantities: ['capacity'],
  }),
  '/ResourceQuota': withSpec({ quantities: ['hard'] }),
  '/LimitRange': withSpec({
    fields: { limits: { quantities: ['min', 'max', 'default', 'defaultRequest', 'maxLimitRequestRatio'] } },
  }),
  '/ConfigMap': { defaults: { data: {}, binaryData: {} } },
  '/Secret': { defaults: { type: 'Opaque', data: {}, stringData: {} } },
  'autoscaling/HorizontalPodAutoscaler': withSpec({
    defaults: { minReplicas: 1 },
    fields: {
      metrics: {
        fields: Object.fromEntries(
          ['resource', 'containerResource', 'pods', 'object', 'external'].map((type) => [
            type,
            QUANTITY_TARGET,
          ]),
        ),
      },
    },
  }),
  'networking.k8s.io/NetworkPolicy': withSpec({
    defaults: {
      podSelector: {},
      policyTypes: ({ egress }) => (getIn(egress, [0]) ? ['Ingress', 'Egress'] : ['Ingress']),
    },
    fields: { podSelector: LABEL_SELECTOR, ingress: POLICY_RULES, egress: POLICY_RULES },
  }),
  'rbac.authorization.k8s.io/RoleBinding': BINDING,
  'rbac.authorization.k8s.io/ClusterRoleBinding': BINDING,
  'storage.k8s.io/StorageClass': {
    defaults: { reclaimPolicy: 'Delete', volumeBindingMode: 'Immediate', parameters: {} },
  },
  'scheduling.k8s.io/PriorityClass': {
    defaults: { preemptionPolicy: 'PreemptLowerPriority', globalDefault: false },
  },
};

export function shapeOf(object: KubeObject): Shape {
  const shape = own(SHAPES, typeOf(object));
  return { ...shape, fields: { ...shape?.fields, metadata: METADATA } };
}

/** `apps/Deployment`, `/Service`: the group counts, since a custom resource may have any kind. */
export function typeOf({ apiVersion, kind }: KubeObject): string {
  return `${groupOf(apiVersion)}/${kind}`;
}

function withSpec(spec: Shape): Shape {
  return { fields: { spec } };
}

function rollingUpdate(defaults: Record<string, Json>): Shape {
  return { defaults: { type: 'RollingUpdate', rollingUpdate: {} }, fields: { rollingUpdate: { defaults } } };
}

function claimTemplate(defaults: Record<string, Json>): Shape {
  return { defaults: { ...defaults, metadata: {} }, fields: { metadata: METADATA, spec: CLAIM_SPEC } };
}

function pullPolicyFor(image: string): string {
  const [name = '', digest] = image.split('@');
  const tag = /:([^:/]+)$/.exec(name)?.[1];
  return tag === 'latest' || (tag === undefined && digest === undefined) ? 'Always' : 'IfNotPresent';
}

import { bundle, diagnosticsOf } from '../checks/documents';
import { check, deployment, externalSecret, hazards, kind, plain, reader, service } from './rendered';

const GATEWAY_API = 'gateway.networking.k8s.io/v1';
const gateway = (listener: object = {}, id = 'edge', metadata: object = {}) =>
  kind(GATEWAY_API, 'Gateway')(
    id,
    { listeners: [{ name: 'web', port: 80, protocol: 'HTTP', hostname: '*.a.io', ...listener }] },
    metadata,
  );
const route = (parent: object = {}, spec: object = {}) =>
  kind(GATEWAY_API, 'HTTPRoute')('site', { parentRefs: [{ name: 'edge', ...parent }], ...spec });
const grant = (namespace: string) =>
  kind(GATEWAY_API, 'ReferenceGrant')('api/in', {
    from: [{ kind: 'HTTPRoute', namespace }],
    to: [{ kind: 'Service' }],
  });
const namespace = (name: string, labels: object = {}) => kind('v1', 'Namespace')(name, {}, { labels });
const issuer = (type: string, solver: object = { http01: {} }) =>
  kind('cert-manager.io/v1', type)('acme', { acme: { solvers: [solver] } });
const certificate = (spec: object = {}, id = 'site') =>
  kind('cert-manager.io/v1', 'Certificate')(id, {
    secretName: 'tls',
    issuerRef: { name: 'acme' },
    dnsNames: ['a.io'],
    ...spec,
  });
const ingress = (tls: object[] | undefined, annotations: object = {}) =>
  kind('networking.k8s.io/v1', 'Ingress')('site', { tls, rules: [{ host: 'a.io' }] }, { annotations });
const store = (spec: object) => kind('external-secrets.io/v1', 'ClusterSecretStore')('vault', spec);
const fromStore = (type?: string) =>
  externalSecret('db', 'url', { secretStoreRef: { name: 'vault', kind: type } });
const templated = (template: object) => externalSecret('db', 'url', { target: { template } });
const sealed = (id: string, value: string) =>
  kind('bitnami.com/v1alpha1', 'SealedSecret')(id, { encryptedData: { url: value.repeat(200) } });
const monitor = (endpoint: object = {}, id = 'web', type = 'ServiceMonitor') =>
  kind('monitoring.coreos.com/v1', type)(id, {
    selector: { matchLabels: { app: 'web' } },
    [type === 'PodMonitor' ? 'podMetricsEndpoints' : 'endpoints']: [{ port: 'http', ...endpoint }],
  });
const watched = (id = 'web') => service(id, {}, { labels: { app: 'web' } });
const prometheus = kind('monitoring.coreos.com/v1', 'Prometheus');
const scaled = (spec: object) =>
  kind('keda.sh/v1alpha1', 'ScaledObject')('web', { scaleTargetRef: { name: 'web' }, ...spec });
const onCpu = [{ type: 'cpu', metricType: 'Utilization', metadata: { value: '50' } }];
const requesting = deployment('web', { resources: { requests: { cpu: '1' } } });
const postgres = (type: string, spec: object = {}) => kind('postgresql.cnpg.io/v1', type)('db', spec);
const istio = (type: string, spec: object) => kind('networking.istio.io/v1', type)('web', spec);
const sending = (destination: object) =>
  istio('VirtualService', { http: [{ route: [{ destination: { host: 'web', ...destination } }] }] });
const versioned = (version: string) => [
  deployment('web', {}, {}, { version }),
  service('web', { selector: { app: 'web' } }),
  istio('DestinationRule', {
    host: 'web',
    subsets: [{ name: 'stable', labels: { version: '1', 'topology.istio.io/cluster': 'a' } }],
  }),
];
const kustomization = (name: string, ...after: string[]) =>
  kind('kustomize.toolkit.fluxcd.io/v1', 'Kustomization')(name, {
    dependsOn: after.map((each) => ({ name: each })),
  });
const release = (spec: object) => kind('helm.toolkit.fluxcd.io/v2', 'HelmRelease')('cache', spec);
const project = (spec: object) =>
  kind('argoproj.io/v1alpha1', 'AppProject')('team', {
    sourceRepos: ['*'],
    destinations: [{ server: '*', namespace: '*' }],
    ...spec,
  });
const application = (spec: object = {}, id = 'web') =>
  kind('argoproj.io/v1alpha1', 'Application')(id, {
    project: 'team',
    source: { repoURL: 'https://git.example.com/Team/a.git' },
    destination: { server: 'https://kubernetes.default.svc', namespace: 'shop' },
    ...spec,
  });
const RBAC = 'rbac.authorization.k8s.io';
const role = (apiGroups: string[], resource: string) =>
  plain(`${RBAC}/v1`, 'Role')('read', { rules: [{ apiGroups, resources: [resource], verbs: ['get'] }] });
const binding = (type: string, namespace: string) =>
  plain(`${RBAC}/v1`, 'RoleBinding')('read', {
    roleRef: { apiGroup: RBAC, kind: type, name: 'read' },
    subjects: [{ kind: 'ServiceAccount', name: 'bot', namespace }],
  });
const account = plain('v1', 'ServiceAccount');
const calling = (value: string) => deployment('web', { env: [{ name: 'DB', value }] });
const rollout = (strategy: object) =>
  kind('argoproj.io/v1alpha1', 'Rollout')('web', { ...deployment('web').spec, strategy });
const borrowing = (spec: object = {}, scaleDown = 'onsuccess') =>
  kind('argoproj.io/v1alpha1', 'Rollout')('web', {
    replicas: 5,
    workloadRef: { apiVersion: 'apps/v1', kind: 'Deployment', name: 'web', scaleDown },
    strategy: { canary: {} },
    ...spec,
  });
const analysisTemplate = kind('argoproj.io/v1alpha1', 'AnalysisTemplate');
const canary = kind('flagger.app/v1beta1', 'Canary')('web', { targetRef: { name: 'web' } });

const [ERROR, WARNING, MISSING, PORT] = [
  'error add-on-mistake',
  'warning add-on-mistake',
  'warning missing-reference',
  'warning unknown-port',
];

/** Each row makes its objects twice: with the mistake, and mended. */
test.each<[string, string, (isWrong: boolean) => object[]]>([
  ["a route's section", ERROR, (no) => [gateway(), route({ sectionName: no ? 'http' : 'web' })]],
  [
    'one of two parents',
    WARNING,
    (no) => [gateway(), route({}, { parentRefs: [{ name: 'edge' }, { name: 'edge', port: no ? 443 : 80 }] })],
  ],
  ["a route's port", ERROR, (no) => [gateway(), route({ port: no ? 443 : 80 })]],
  ["a listener's protocol", ERROR, (no) => [gateway({ protocol: no ? 'TCP' : 'HTTPS' }), route()]],
  [
    'a bare domain under a wildcard',
    ERROR,
    (no) => [gateway(), route({}, { hostnames: [no ? 'a.io' : 'x.y.a.io'] })],
  ],
  [
    "a listener's namespace selector",
    WARNING,
    (no) => [
      gateway({
        allowedRoutes: { namespaces: { from: 'Selector', selector: { matchLabels: { open: 'yes' } } } },
      }),
      route(),
      namespace('shop', no ? {} : { open: 'yes' }),
    ],
  ],
  [
    "a parent's namespace",
    MISSING,
    (no) => [
      gateway({ allowedRoutes: { namespaces: { from: 'All' } } }, 'infra/edge'),
      route(no ? {} : { namespace: 'infra' }),
    ],
  ],
  [
    'a ReferenceGrant',
    WARNING,
    (no) => [
      service('api/api'),
      grant(no ? 'other' : 'shop'),
      route({}, { rules: [{ backendRefs: [{ name: 'api', namespace: 'api', port: 80 }] }] }),
    ],
  ],
  [
    "a listener's certificate",
    MISSING,
    (no) => [
      certificate({}, no ? 'other/site' : 'site'),
      gateway({ tls: { certificateRefs: [{ name: 'tls' }] } }),
    ],
  ],
  ["an issuer's kind", MISSING, (no) => [issuer(no ? 'ClusterIssuer' : 'Issuer'), certificate()]],
  [
    'a wildcard by HTTP-01',
    ERROR,
    (no) => [issuer('Issuer', no ? { http01: {} } : { dns01: {} }), certificate({ dnsNames: ['*.a.io'] })],
  ],
  [
    "a solver's zones",
    ERROR,
    (no) => [issuer('Issuer', { dns01: {}, selector: { dnsZones: [no ? 'ba.io' : 'a.io'] } }), certificate()],
  ],
  ['renewBefore', ERROR, (no) => [certificate({ duration: '24h', renewBefore: no ? '360h' : '8h30m' })]],
  [
    'an issuer with no tls',
    WARNING,
    (no) => [
      ingress([{ secretName: 'tls', hosts: no ? undefined : ['a.io'] }], {
        'cert-manager.io/issuer': 'acme',
      }),
    ],
  ],
  [
    "an Ingress's certificate",
    MISSING,
    (no) => [
      certificate({}, 'other/site'),
      ingress([{ secretName: 'tls', hosts: ['a.io'] }], no ? {} : { 'cert-manager.io/issuer': 'a' }),
    ],
  ],
  [
    'two makers of a Secret',
    'warning duplicate',
    (no) => [certificate(), certificate(no ? {} : { secretName: 'b' }, 'b')],
  ],
  ["a store's kind", MISSING, (no) => [store({}), fromStore(no ? undefined : 'ClusterSecretStore')]],
  [
    "a store's conditions",
    ERROR,
    (no) => [store({ conditions: [{ namespaces: [no ? 'pay' : 'shop'] }] }), fromStore('ClusterSecretStore')],
  ],
  [
    "a store's credential",
    MISSING,
    (no) => [
      sealed('login', 'a'),
      store({
        provider: {
          vault: {
            auth: { tokenSecretRef: { name: 'login', namespace: 'shop', key: no ? 'token' : 'url' } },
          },
        },
      }),
    ],
  ],
  [
    'a template that replaces the keys',
    MISSING,
    (no) => [
      templated({ data: { dsn: 'a' }, mergePolicy: no ? undefined : 'Merge' }),
      reader('web', 'db', 'url'),
    ],
  ],
  [
    'a key that dataFrom may bring',
    MISSING,
    (no) => [externalSecret('db', 'a', no ? {} : { dataFrom: [{}] }), reader('web', 'db', 'url')],
  ],
  [
    "a template's variable",
    WARNING,
    (no) => [templated({ data: { dsn: no ? '{{ .uri }}' : '{{ .url | trim }}' } })],
  ],
  ['a copied sealed value', WARNING, (no) => [sealed('a', 'a'), sealed('b', no ? 'a' : 'b')]],
  ["a monitor's port", PORT, (no) => [watched(), monitor({ port: no ? 'metrics' : 'http' })]],
  [
    "a PodMonitor's port",
    PORT,
    (no) => [deployment('web'), monitor({ port: no ? '80' : 'http' }, 'web', 'PodMonitor')],
  ],
  ["a monitor's namespace", MISSING, (no) => [watched(), monitor({}, no ? 'monitoring/web' : 'web')]],
  [
    'the labels of the only Service',
    MISSING,
    (no) => [service('front', {}, { labels: { app: no ? 'web-service' : 'web' } }), monitor()],
  ],
  ['a scrape timeout', ERROR, (no) => [monitor({ interval: '1m', scrapeTimeout: no ? '90s' : '60s' })]],
  [
    "a Prometheus' selector",
    WARNING,
    (no) => [
      monitor(),
      prometheus('main', { serviceMonitorSelector: no ? { matchLabels: { release: 'a' } } : {} }),
    ],
  ],
  [
    "a Prometheus' namespaces",
    WARNING,
    (no) => [
      monitor(),
      prometheus('ops/main', {
        serviceMonitorSelector: {},
        serviceMonitorNamespaceSelector: no ? undefined : {},
      }),
    ],
  ],
  [
    'scaling to 0 on CPU',
    ERROR,
    (no) => [requesting, scaled({ triggers: onCpu, minReplicaCount: no ? undefined : 1 })],
  ],
  [
    'a CPU trigger with no request',
    'warning autoscaler-without-request',
    (no) => [no ? deployment('web') : requesting, scaled({ triggers: onCpu, minReplicaCount: 1 })],
  ],
  [
    'an idle count',
    ERROR,
    (no) => [requesting, scaled({ idleReplicaCount: 0, minReplicaCount: no ? undefined : 0 })],
  ],
  [
    "a trigger's metadata",
    ERROR,
    (no) => [
      requesting,
      scaled({
        triggers: [{ type: 'prometheus', metadata: { query: 'a', serverAddress: no ? undefined : 'a' } }],
      }),
    ],
  ],
  [
    "a trigger's authentication",
    MISSING,
    (no) => [
      kind('keda.sh/v1alpha1', no ? 'ClusterTriggerAuthentication' : 'TriggerAuthentication')('queue'),
      scaled({ triggers: [{ type: 'kafka', authenticationRef: { name: 'queue' } }] }),
    ],
  ],
  [
    "a Rollout's analysis",
    MISSING,
    (no) => [
      kind('argoproj.io/v1alpha1', 'ClusterAnalysisTemplate')('errors'),
      rollout({
        canary: { steps: [{ analysis: { templates: [{ templateName: 'errors', clusterScope: !no }] } }] },
      }),
    ],
  ],
  [
    "a Rollout's Services",
    ERROR,
    (no) => [
      service('a'),
      service('b'),
      rollout({ blueGreen: { activeService: 'a', previewService: no ? 'a' : 'b' } }),
    ],
  ],
  [
    "a Rollout's selector",
    ERROR,
    (no) => {
      const own = rollout({ canary: {} });
      return [{ ...own, spec: { ...own.spec, selector: { matchLabels: { app: no ? 'shop' : 'web' } } } }];
    },
  ],
  [
    'the selector of a Rollout that borrows its template',
    ERROR,
    (no) => [deployment('web'), borrowing({ selector: { matchLabels: { app: no ? 'shop' : 'web' } } })],
  ],
  [
    'KEDA beside a Rollout that borrows its template',
    WARNING,
    (no) => [
      requesting,
      borrowing({ replicas: undefined }),
      scaled({
        minReplicaCount: 1,
        scaleTargetRef: {
          name: 'web',
          ...(no ? {} : { apiVersion: 'argoproj.io/v1alpha1', kind: 'Rollout' }),
        },
      }),
    ],
  ],
  [
    'an autoscaler beside a Rollout that borrows its template',
    WARNING,
    (no) => [
      requesting,
      borrowing({ replicas: undefined }),
      kind('autoscaling/v2', 'HorizontalPodAutoscaler')('web', {
        maxReplicas: 9,
        scaleTargetRef: no
          ? { apiVersion: 'apps/v1', kind: 'Deployment', name: 'web' }
          : { apiVersion: 'argoproj.io/v1alpha1', kind: 'Rollout', name: 'web' },
      }),
    ],
  ],
  [
    "a Canary's Service",
    WARNING,
    (no) => [canary, deployment('web'), service(no ? 'web' : 'direct', { selector: { app: 'web' } })],
  ],
  ["a Canary's replicas", WARNING, (no) => [canary, deployment('web', {}, no ? { replicas: 2 } : {})]],
  [
    "a database's superuser",
    MISSING,
    (no) => [postgres('Cluster', { enableSuperuserAccess: !no }), reader('web', 'db-superuser', 'uri')],
  ],
  [
    "a key of a database's Secret",
    MISSING,
    (no) => [postgres('Cluster'), reader('web', 'db-app', no ? 'url' : 'uri')],
  ],
  [
    "a backup's method",
    WARNING,
    (no) => [
      postgres('Cluster', { plugins: [{}] }),
      postgres('Backup', { cluster: { name: 'db' }, method: no ? undefined : 'plugin' }),
    ],
  ],
  [
    'a subset',
    WARNING,
    (no) => [
      istio('DestinationRule', { host: 'web.shop.svc.cluster.local', subsets: [{ name: 'v1' }] }),
      sending({ subset: no ? 'v2' : 'v1' }),
    ],
  ],
  ["a subset's labels", WARNING, (no) => [...versioned(no ? '2' : '1'), sending({ subset: 'stable' })]],
  [
    'a subset with no pods, once it has a weight',
    WARNING,
    (no) => {
      const route = [
        { destination: { host: 'web' }, weight: 90 },
        { destination: { host: 'web', subset: 'stable' }, weight: no ? 10 : 0 },
      ];
      return [...versioned('2'), istio('VirtualService', { http: [{ route }] })];
    },
  ],
  [
    'a subset with no pods, unless a virtual machine may serve it',
    WARNING,
    (no) => [...versioned('2'), sending({ subset: 'stable' }), ...(no ? [] : [istio('WorkloadEntry', {})])],
  ],
  [
    'a host that a ServiceEntry may supply',
    MISSING,
    (no) => [
      service('api/web'),
      sending({}),
      istio('ServiceEntry', { hosts: [no ? 'web.example.com' : 'web.shop.svc.cluster.local'] }),
    ],
  ],
  ...['shop', 'istio-system'].map((home): [string, string, (no: boolean) => object[]] => [
    `an Istio Gateway's certificate in ${home}`,
    MISSING,
    (no) => [
      certificate({ secretName: 'site-tls' }, `${home}/site`),
      istio('Gateway', {
        servers: [no ? 'site-tsl' : 'site-tls', 'other'].map((credentialName) => ({
          tls: { credentialName },
        })),
      }),
    ],
  ]),
  [
    "the kind of an ExternalSecret's target",
    MISSING,
    (no) => [
      externalSecret('env', 'url', {
        target: { manifest: no ? undefined : { apiVersion: 'v1', kind: 'ConfigMap' } },
      }),
      deployment('web', { envFrom: [{ configMapRef: { name: 'env' } }] }),
    ],
  ],
  ...[{ namespaces: ['a', 'shop'] }, { namespaceSelectors: [{}] }].map(
    (mended): [string, string, (no: boolean) => object[]] => [
      `a ClusterExternalSecret without ${JSON.stringify(mended)}`,
      MISSING,
      (no) => [
        kind('external-secrets.io/v1', 'ClusterExternalSecret')('db', {
          namespaces: ['a', 'b'],
          ...(no ? {} : mended),
        }),
        reader('web', 'db', 'url'),
      ],
    ],
  ),
  ...['db-ro.shop.svc', 'postgres://db-ro/app'].map((host): [string, string, (no: boolean) => object[]] => [
    `a disabled Service, called as ${host}`,
    MISSING,
    (no) => [
      postgres('Cluster', { managed: { services: { disabledDefaultServices: [no ? 'ro' : 'r'] } } }),
      calling(host),
    ],
  ]),
  ...[
    ['', 'secretes', 'secrets'],
    ['apps', 'deploymnets', 'deployments'],
    ['', 'pods/logs', 'pods/log'],
    ['', 'pod/exec', 'pods/exec'],
    ['', 'nodes/statu', 'nodes/stats'],
    ['', 'deployments/scale', 'routes/custom-host'],
    ['resource.k8s.io', 'resourceclames', 'resourceclasses'],
  ].map(([group, wrong, right]): [string, string, (no: boolean) => object[]] => [
    `a rule on ${wrong}`,
    WARNING,
    (no) => [role([group!], no ? wrong! : right!)],
  ]),
  ["a destination's port", WARNING, (no) => [service('web'), sending({ port: { number: no ? 8080 : 80 } })]],
  [
    'a short host of another namespace',
    MISSING,
    (no) => [service('api/web'), sending(no ? {} : { host: 'web.api.svc.cluster.local' })],
  ],
  [
    "an Istio Gateway's hosts",
    WARNING,
    (no) => [
      istio('Gateway', { servers: [{ hosts: ['*/*.a.io'] }] }),
      istio('VirtualService', { gateways: ['mesh', 'shop/web'], hosts: [no ? 'x.b.io' : 'x.a.io'] }),
    ],
  ],
  [
    'a circle of dependencies',
    ERROR,
    (no) => [kustomization('a', 'b', 'c'), kustomization('b', 'c'), kustomization('c', ...(no ? ['b'] : []))],
  ],
  [
    "a release's source",
    MISSING,
    (no) => [
      kind('source.toolkit.fluxcd.io/v1', 'HelmRepository')('flux/charts'),
      release({ chart: { spec: { sourceRef: { name: 'charts', namespace: no ? undefined : 'flux' } } } }),
    ],
  ],
  [
    "a release's values",
    MISSING,
    (no) => [
      plain('v1', 'ConfigMap')('values', { data: { 'prod.yaml': '' } }),
      release({
        valuesFrom: [{ kind: 'ConfigMap', name: 'values', valuesKey: no ? undefined : 'prod.yaml' }],
      }),
    ],
  ],
  [
    "a project's repositories",
    WARNING,
    (no) => [
      project({ sourceRepos: [no ? 'https://git.example.com/ops/*' : 'https://git.example.com/team/*'] }),
      application(),
    ],
  ],
  [
    'a denied destination',
    ERROR,
    (no) => [project({ destinations: [{ server: '*', namespace: no ? '!sh*' : '!kube-*' }] }), application()],
  ],
  [
    "an Application's namespace",
    WARNING,
    (no) => [project({ sourceNamespaces: no ? [] : ['team-*'] }), application({}, 'team-a/web')],
  ],
  ["a project's name", MISSING, (no) => [project({}), application({ project: no ? 'teams' : 'default' })]],
  ["a resource's group", WARNING, (no) => [role(no ? [''] : ['', 'apps'], 'deployments')]],
  ['a resource in the singular', WARNING, (no) => [role([''], no ? 'pod' : 'pods')]],
  ["a role's kind", MISSING, (no) => [role([''], 'pods'), binding(no ? 'ClusterRole' : 'Role', 'shop')]],
  ["a subject's namespace", MISSING, (no) => [account('bot'), binding('Role', no ? 'default' : 'shop')]],
  [
    'a DNS name',
    MISSING,
    (no) => [service('data/db'), calling(no ? 'pg://db.shop.svc.cluster.local:5432' : 'db-0.db.data.svc')],
  ],
  [
    'a DNS name with a variable',
    MISSING,
    (no) => [service('data/db'), calling(no ? 'db.shop.svc' : '$(TEAM)-db.shop.svc')],
  ],
  ['a near namespace', MISSING, (no) => [namespace('payments'), account(no ? 'paymnets/a' : 'platform/a')]],
  [
    'a numbered namespace',
    MISSING,
    (no) => [namespace('tenant-1'), account(no ? 'tenat-1/a' : 'tenant-2/a')],
  ],
  [
    'a Secret among others that are not in Git',
    MISSING,
    (no) => [
      externalSecret('db'),
      reader('a', 'db', 'url'),
      reader('b', 'mail', 'url'),
      ...(no ? [] : [reader('c', 'queue', 'url')]),
    ],
  ],
  [
    'a Secret beside a release',
    MISSING,
    (no) => [
      externalSecret('db'),
      reader('a', 'db', 'url'),
      reader('b', 'mail', 'url'),
      ...(no ? [] : [release({})]),
    ],
  ],
  [
    'a spare port that a route uses',
    PORT,
    (no) => [
      deployment('web'),
      service('web', {
        selector: { app: 'web' },
        ports: [
          { name: 'a', port: 80 },
          { name: 'b', port: 81 },
        ],
      }),
      route({}, { rules: [{ backendRefs: [{ name: 'web', port: no ? 81 : 80 }] }] }),
    ],
  ],
  [
    'replicas beside an autoscaler, under the Kustomization that labels them',
    'warning never-in-sync',
    (no) => {
      const web = deployment('web', {}, { replicas: 2 });
      const labels = {
        'kustomize.toolkit.fluxcd.io/name': no ? 'apps' : 'other',
        'kustomize.toolkit.fluxcd.io/namespace': 'shop',
      };
      return [kustomization('apps'), scaled({}), { ...web, metadata: { ...web.metadata, labels } }];
    },
  ],
  [
    'an annotation that a Certificate of the same name overrules',
    ERROR,
    (no) => [
      issuer('Issuer'),
      ingress([{ secretName: 'tls', hosts: ['*.a.io'] }], { 'cert-manager.io/issuer': 'acme' }),
      ...(no ? [] : [certificate({}, 'tls')]),
    ],
  ],
  [
    "the namespace of a ClusterIssuer's credential",
    MISSING,
    (no) => [
      deployment('certs/controller', {
        image: 'cert-manager-controller:1',
        args: ['--cluster-resource-namespace=$(POD_NAMESPACE)'],
      }),
      sealed(no ? 'dns' : 'certs/dns', 'a'),
      issuer('ClusterIssuer', { dns01: { cloudflare: { apiTokenSecretRef: { name: 'dns', key: 'url' } } } }),
    ],
  ],
  [
    "a cluster store's credential with no namespace",
    MISSING,
    (no) => [
      sealed('ops/login', 'a'),
      store({
        provider: {
          vault: {
            auth: { tokenSecretRef: { name: 'login', key: 'url', namespace: no ? undefined : 'ops' } },
          },
        },
      }),
      fromStore('ClusterSecretStore'),
    ],
  ],
  [
    'a certificate that a passthrough listener ignores',
    MISSING,
    (no) => [
      certificate({}, 'other/site'),
      gateway({ tls: { mode: no ? 'Terminate' : 'Passthrough', certificateRefs: [{ name: 'tls' }] } }),
    ],
  ],
  [
    'a parent of another group',
    ERROR,
    (no) => [gateway(), route({ port: 443, group: no ? undefined : 'networking.istio.io' })],
  ],
  [
    "a PodMonitor's port number",
    PORT,
    (no) => [deployment('web'), monitor({ port: undefined, targetPort: no ? 81 : 80 }, 'web', 'PodMonitor')],
  ],
  [
    'scaling to 0 on CPU, which KEDA lets a Rollout ask for',
    ERROR,
    (no) => [
      no ? requesting : { ...rollout({}), spec: requesting.spec },
      scaled({
        triggers: onCpu,
        scaleTargetRef: {
          name: 'web',
          ...(no ? {} : { apiVersion: 'argoproj.io/v1alpha1', kind: 'Rollout' }),
        },
      }),
    ],
  ],
  [
    'two metrics of one name',
    ERROR,
    (no) => [
      ...['a', 'b'].map((name) => analysisTemplate(name, { metrics: [{ name: 'errors' }] })),
      rollout({
        canary: { analysis: { templates: [{ templateName: 'a' }, { templateName: no ? 'b' : 'a' }] } },
      }),
    ],
  ],
  [
    "an analysis' argument",
    ERROR,
    (no) => [
      analysisTemplate('a', { args: [{ name: 'host' }, { name: 'path', value: '' }] }),
      rollout({
        canary: {
          analysis: { templates: [{ templateName: 'a' }], args: no ? [] : [{ name: 'host', value: 'a' }] },
        },
      }),
    ],
  ],
  [
    'the primary that Flagger makes',
    MISSING,
    (no) => [
      deployment('web'),
      deployment('other/web-primary'),
      scaled({ scaleTargetRef: { name: 'web-primary' } }),
      ...(no ? [] : [canary]),
    ],
  ],
  [
    "a database's additional Service",
    MISSING,
    (no) => [
      service('other/outside'),
      postgres('Cluster', {
        managed: {
          services: { additional: [{ serviceTemplate: { metadata: { name: no ? 'inside' : 'outside' } } }] },
        },
      }),
      route({}, { rules: [{ backendRefs: [{ name: 'outside', port: 80 }] }] }),
    ],
  ],
  [
    "the keys of a restored database's own Secret",
    MISSING,
    (no) => [
      postgres('Cluster', { bootstrap: { recovery: no ? {} : { secret: { name: 'db-app' } } } }),
      reader('web', 'db-app', 'url'),
    ],
  ],
  [
    'a restore into the archive that it reads',
    WARNING,
    (no) => [
      postgres('Cluster', {
        bootstrap: { recovery: { source: 'old' } },
        externalClusters: [
          { name: 'old', plugin: { parameters: { barmanObjectName: 's3', serverName: 'db' } } },
        ],
        plugins: [{ parameters: { barmanObjectName: 's3', serverName: no ? undefined : 'db-2' } }],
      }),
    ],
  ],
  [
    'a subset with no DestinationRule',
    WARNING,
    (no) => [service('web'), sending(no ? { subset: 'v1' } : {})],
  ],
  [
    'a destination that only another cluster denies',
    ERROR,
    (no) => [
      project({
        destinations: [
          { server: '*', namespace: '*' },
          { ...(no ? { server: '*' } : { name: 'far' }), namespace: '!shop' },
        ],
      }),
      application(),
    ],
  ],
  [
    'a namespace that the project may not create',
    WARNING,
    (no) => [
      project({ clusterResourceWhitelist: no ? [] : [{ group: '', kind: '*' }] }),
      application({
        destination: { name: 'in-cluster', namespace: 'new' },
        syncPolicy: { syncOptions: ['CreateNamespace=true'] },
      }),
    ],
  ],
  ['a misspelt group', WARNING, (no) => [role([no ? 'policies' : 'policy'], 'poddisruptionbudgets')]],
  [
    'a template for another program that is not escaped',
    WARNING,
    (no) => [
      templated({ data: { a: no ? '{{ .url }} {{ .Alerts }}' : '{{ .url }} {{ `{{ .Alerts }}` }}' } }),
    ],
  ],
  [
    'a monitor on the label that a canary gives its Service',
    MISSING,
    (no) => [deployment('web'), monitor(), ...(no ? [] : [canary])],
  ],
  [
    'a Service for virtual machines',
    'warning service-without-pods',
    (no) => [
      deployment('other'),
      service('web', { selector: { app: 'vm' } }),
      ...(no ? [] : [istio('WorkloadEntry', { labels: { app: 'vm' } })]),
    ],
  ],
  ...['cache-value', 'cache-values-5g7k9h2b6m'].map((wrong): [string, string, (no: boolean) => object[]] => [
    `values that are named after their release, beside ${wrong}`,
    MISSING,
    (no) => [
      release({ valuesFrom: [{ kind: 'ConfigMap', name: 'cache-values' }] }),
      plain('v1', 'ConfigMap')(no ? wrong : 'cache-values', { data: { 'values.yaml': 'a: 1' } }),
    ],
  ]),
  [
    "a release's Service that is named like its values",
    MISSING,
    (no) => [
      release({ valuesFrom: [{ kind: 'ConfigMap', name: 'cache' }] }),
      plain('v1', 'ConfigMap')('cache', { data: { 'values.yaml': 'a: 1' } }),
      service('caches', { type: 'ExternalName', externalName: 'a.example.com' }),
      kind('networking.k8s.io/v1', 'Ingress')('a', {
        defaultBackend: { service: { name: no ? 'cachs' : 'cache', port: { number: 80 } } },
      }),
    ],
  ],
  [
    "a database's own name as its host",
    MISSING,
    (no) => [postgres('Cluster'), calling(`db${no ? '' : '-rw'}.shop.svc`)],
  ],
  [
    'a backup by a plugin',
    WARNING,
    (no) => [
      postgres('Cluster', no ? {} : { plugins: [{ name: 'barman' }] }),
      postgres('Backup', { cluster: { name: 'db' }, method: 'plugin' }),
    ],
  ],
  [
    "a solver's labels",
    WARNING,
    (no) => [
      issuer('Issuer', { selector: { matchLabels: { dns: 'yes' } }, dns01: {} }),
      { ...certificate(), metadata: { name: 'site', labels: no ? {} : { dns: 'yes' } } },
    ],
  ],
  [
    'a destination with both a name and a server',
    WARNING,
    (no) => [
      project({
        destinations: [{ name: no ? 'eu' : '*', server: 'https://eu.example.com', namespace: '*' }],
      }),
      application({ destination: { server: 'https://us.example.com', namespace: 'shop' } }),
    ],
  ],
  [
    "a star in a repository's address",
    WARNING,
    (no) => [project({ sourceRepos: [`https://git.example.com/${no ? '*' : '**'}`] }), application()],
  ],
  [
    'Reloader on a bare Pod',
    WARNING,
    (no) => [
      kind('v1', 'Pod')(
        'web',
        { containers: [{ name: 'app', image: 'app:1' }] },
        { annotations: { 'reloader.stakater.com/auto': String(no) } },
      ),
    ],
  ],
])('%s: %s', (_, finding, objects) => {
  const found = (isWrong: boolean) =>
    check(objects(isWrong)).map(({ severity, code }) => `${severity} ${code}`);
  expect([found(true), found(false)]).toEqual([[finding], []]);
});

test('a sealed password is no secret in Git, unless it was never sealed', () => {
  const found = (password: string) =>
    diagnosticsOf(
      { kind: 'Cluster', name: 'main' },
      bundle(kind('bitnami.com/v1alpha1', 'SealedSecret')('default/db', { encryptedData: { password } })),
    ).map(({ code }) => code);
  expect(found(`Ag${'B7y3i4OJSWK/'.repeat(60)}==`)).toEqual([]);
  expect(found('hunter2-Xk29fLq')).toEqual(['secret-in-git']);
});

test('a Rollout that takes over from a Deployment stops no service, unless it has no pods itself', () => {
  const hazardsWith = (replicas: number) =>
    hazards([deployment('web', {}, { replicas: 5 })], [deployment('web'), borrowing({ replicas })]);
  expect(hazardsWith(5)).toMatchObject([
    { code: 'autoscaler-handover', message: expect.stringContaining('hands its pods to another workload') },
  ]);
  expect(hazardsWith(0).map(({ code }) => code)).toContain('scaled-to-zero');
});

test('a written 0 stops the service, unless the Rollout has been running', () => {
  const at = (replicas: number) => deployment('web', {}, { replicas });
  const codes = (before: object[], scaleDown: string) =>
    hazards(before, [at(0), borrowing({}, scaleDown)]).map(({ code }) => code);
  expect(codes([at(5)], 'onsuccess')).toEqual(['scaled-to-zero']);
  expect(codes([at(5)], 'never')).toEqual(['scaled-to-zero']);
  expect(codes([at(5), borrowing({}, 'never')], 'never')).toEqual([]);
});

test('a sync scales up the Deployment that a Rollout scaled down, unless it ignores the count', () => {
  const ignoring = {
    ignoreDifferences: [{ group: 'apps', kind: 'Deployment', jsonPointers: ['/spec/replicas'] }],
    syncPolicy: { syncOptions: ['RespectIgnoreDifferences=true'] },
  };
  const codes = (scaleDown: string, spec: object = {}) =>
    diagnosticsOf(
      {
        kind: 'Cluster',
        name: 'main',
        gitops: { repoURL: 'https://git.example.com/a.git', argocd: { name: 'main', patch: { spec } } },
      },
      bundle(deployment('web', {}, { replicas: 5 }), borrowing({}, scaleDown)),
    ).map(({ code }) => code);
  expect([codes('onsuccess'), codes('never'), codes('onsuccess', ignoring)]).toEqual([
    ['never-in-sync'],
    [],
    [],
  ]);
});

test('pausing KEDA at 0 stops all pods, and at another count does not', () => {
  const running = scaled({ minReplicaCount: 2 });
  const hazardsAt = (count: string) => {
    const annotations = { 'autoscaling.keda.sh/paused-replicas': count };
    const paused = { ...running, metadata: { ...running.metadata, annotations } };
    return hazards([deployment('web'), running], [deployment('web'), paused]);
  };
  expect(hazardsAt('0')).toMatchObject([
    { code: 'scaled-to-zero', hint: expect.stringContaining('Remove autoscaling.keda.sh/paused-replicas') },
  ]);
  expect(hazardsAt('3')).toEqual([]);
});

describe('removed-in-use', () => {
  const messages = (before: object[], after: object[]) =>
    hazards(before, after).flatMap(({ code, message }) => (code === 'removed-in-use' ? message : []));
  const web = reader('web', 'db', 'url');

  test.each<[string, object[], RegExp]>([
    ['deleted', [], /is deleted, so nothing makes Secret "db"/],
    [
      'aimed elsewhere',
      [externalSecret('db', 'url', { target: { name: 'other' } })],
      /no longer makes Secret "db"/,
    ],
    ['given another key', [externalSecret('db', 'uri')], /loses the key "url" of Secret "db"/],
  ])('is given when the maker of a Secret is %s', (_, after, message) => {
    expect(messages([web, externalSecret('db')], [web, ...after])).toEqual([expect.stringMatching(message)]);
  });

  test('is not given when another object takes over', () => {
    expect(messages([web, externalSecret('db')], [web, sealed('db', 'a')])).toEqual([]);
  });

  test('is given for a selector that only the next pods match', () => {
    const [plainly, narrowly] = [{}, { tier: 'a' }].map((more) =>
      service('web', { selector: { app: 'web', ...more } }),
    );
    const labelled = deployment('web', {}, {}, { tier: 'a' });
    expect(messages([deployment('web'), plainly!], [labelled, narrowly!])).toEqual([
      expect.stringContaining('no running pod matches'),
    ]);
    expect(messages([labelled, plainly!], [labelled, narrowly!])).toEqual([]);
  });
});

test.each([
  [{ port: 'http-envoy-prom' }, []],
  [{ port: 'linkerd-admin' }, []],
  [{ port: 'linkerd-proxy' }, []],
  ...[15020, 15021, 15090, 4191].map((targetPort) => [{ port: undefined, targetPort }, []]),
  [{ port: 'linkerd-other' }, ['unknown-port']],
  [{ port: undefined, targetPort: 15022 }, ['unknown-port']],
] as [object, string[]][])(
  'a monitor may name a port that a mesh injects: %j gives %j',
  (endpoint, codes) => {
    const found = check([deployment('web'), monitor(endpoint, 'web', 'PodMonitor')]);
    expect(found.map(({ code }) => code)).toEqual(codes);
  },
);

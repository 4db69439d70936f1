/** The fleet as a cdk8s-plus app with one Chart, which is cdk8s at its fastest: `node APP COUNT OUTDIR`. */
import { ApiObject, App, Chart, JsonPatch, Size } from 'cdk8s';
import * as kplus from 'cdk8s-plus-28';
import { namespacesOf, services, type Service } from './fleet';

/** What cdk8s-plus fills in and the other tools leave to the cluster. */
const FILLED_IN = [
  '/spec/minReadySeconds',
  '/spec/progressDeadlineSeconds',
  '/spec/revisionHistoryLimit',
  '/spec/template/metadata/labels/cdk8s.io~1metadata.addr',
  '/spec/template/spec/automountServiceAccountToken',
  '/spec/template/spec/dnsPolicy',
  '/spec/template/spec/hostNetwork',
  '/spec/template/spec/restartPolicy',
  '/spec/template/spec/securityContext',
  '/spec/template/spec/setHostnameAsFqdn',
  '/spec/template/spec/shareProcessNamespace',
  '/spec/template/spec/terminationGracePeriodSeconds',
  '/spec/template/spec/containers/0/imagePullPolicy',
  '/spec/template/spec/containers/0/securityContext',
  '/spec/template/spec/containers/0/startupProbe',
];

function addService(chart: Chart, s: Service): void {
  const selector = { 'app.kubernetes.io/name': s.name };
  const labels = { 'app.kubernetes.io/managed-by': 'berth', ...selector };
  const metadata = { name: s.name, namespace: s.namespace, labels };
  const deployment = new kplus.Deployment(chart, s.name, {
    metadata,
    replicas: s.replicas,
    select: false,
    podMetadata: { labels: selector },
    strategy: s.strategy === 'Recreate' ? kplus.DeploymentStrategy.recreate() : undefined,
    containers: [
      {
        name: s.name,
        image: s.image,
        portNumber: s.port,
        envVariables: Object.fromEntries(
          Object.entries(s.env).map(([name, value]) => [name, kplus.EnvValue.fromValue(value)]),
        ),
        resources: {
          cpu: { request: kplus.Cpu.millis(parseInt(s.cpu)) },
          memory: { request: Size.mebibytes(parseInt(s.memory)) },
        },
      },
    ],
  });
  deployment.select(kplus.LabelSelector.of({ labels: selector }));
  deployment.scheduling.tolerate(
    kplus.Node.tainted(
      kplus.NodeTaintQuery.is('dedicated', s.nodePool, { effect: kplus.TaintEffect.NO_SCHEDULE }),
    ),
  );
  ApiObject.of(deployment).addJsonPatch(
    JsonPatch.add('/spec/template/spec/nodeSelector', { pool: s.nodePool }),
    ...FILLED_IN.map((path) => JsonPatch.remove(path)),
  );

  const ports = [{ port: s.port, targetPort: s.port }];
  const exposed = new kplus.Service(chart, `${s.name}-service`, { metadata, ports });
  exposed.selectLabel('app.kubernetes.io/name', s.name);
  ApiObject.of(exposed).addJsonPatch(JsonPatch.remove('/spec/type'), JsonPatch.remove('/spec/externalIPs'));

  new kplus.k8s.KubePodDisruptionBudget(chart, `${s.name}-budget`, {
    metadata,
    spec: {
      minAvailable: kplus.k8s.IntOrString.fromNumber(s.minAvailable),
      selector: { matchLabels: selector },
    },
  });
}

const fleet = services(Number(process.argv[2]));
const app = new App({ outdir: process.argv[3] });
const chart = new Chart(app, 'fleet');
for (const name of namespacesOf(fleet)) new kplus.Namespace(chart, name, { metadata: { name } });
for (const entry of fleet) addService(chart, entry);
app.synth();

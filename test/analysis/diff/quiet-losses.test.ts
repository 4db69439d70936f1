/** Edits that delete no workload, and still cut a service off from its account, data or callers. */
import { edited, hazardsOf, PROD, reportIn, reportOnWeb, web } from './repository';
import { object, patched, reportOn, withContainer, workload } from './support';

const ACCOUNT = { apiVersion: 'v1', kind: 'ServiceAccount', metadata: { name: 'web' } };
const WITH_ACCOUNT = { pod: { serviceAccountName: 'web' }, objects: [ACCOUNT] };
const storage = (path: string) => ({ storage: { data: { path, size: '1Gi', accessMode: 'ReadWriteMany' } } });
const listening = (...ports: object[]) => ({ ports });
const OLD_PORT = { port: 8080, servicePort: 80 };

test.each<[string, object, object, string[]]>([
  ['an account goes with its name', WITH_ACCOUNT, {}, ['removed-in-use:web']],
  ['an account gives way to the default', WITH_ACCOUNT, { pod: { serviceAccountName: 'default' } }, []],
  ['a volume goes', storage('/data'), {}, ['resource-removed:web']],
  ['a volume moves to another path', storage('/data'), storage('/var/data'), []],
  [
    'a volume goes as the pods stop',
    storage('/data'),
    { hosting: { minReplicas: 0, pdb: null } },
    ['scaled-to-zero:web'],
  ],
  [
    'the pods move to another port under Recreate',
    { ...listening(OLD_PORT), hosting: { deployStrategy: 'Recreate' } },
    { ...listening({ port: 9090, servicePort: 80 }), hosting: { deployStrategy: 'Recreate' } },
    ['recreate-downtime:web'],
  ],
  ['a load balancer goes', { service: 'LoadBalancer' }, {}, ['resource-removed:web']],
  ['a load balancer comes', {}, { service: 'LoadBalancer' }, []],
  [
    'the pods move to another port',
    listening(OLD_PORT),
    listening({ port: 9090, servicePort: 80 }),
    ['removed-in-use:web'],
  ],
  ['the pods gain a port', listening(OLD_PORT), listening(OLD_PORT, { port: 9090 }), []],
  [
    'the Service moves to a port that the pods have',
    listening(OLD_PORT, { port: 9090 }),
    listening({ port: 9090, servicePort: 80 }),
    [],
  ],
])('when %s', async (_, before, after, hazards) => {
  expect(hazardsOf(await reportOnWeb(before, after))).toEqual(hazards);
});

test('a Service that sends to a new name has no endpoints until the pods have that name', () => {
  const pods = (name?: string) =>
    withContainer(workload('Deployment'), { ports: [{ name, containerPort: 80 }] });
  const service = object('v1', 'Service', { spec: { selector: { app: 'web' }, ports: [{ port: 80 }] } });
  const byName = patched(service, { spec: { ports: [{ port: 80, targetPort: 'http' }] } });
  expect(hazardsOf(reportOn([pods(), service], [pods('http'), byName]))).toEqual(['removed-in-use:web']);
  expect(hazardsOf(reportOn([pods('http'), service], [pods('http'), byName]))).toEqual([]);
});

test('a renamed service is told who still calls it', async () => {
  const caller = web({ name: 'front', env: { URL: 'http://web:80' } });
  const { hazards } = await reportIn(
    await edited([PROD, web(), caller], [PROD, web({ name: 'api' }), caller]),
  );
  expect(hazards.map(({ message }) => message)).toContain(
    'Service "web" is deleted, but Deployment "front" still uses it.',
  );
});

test.each([
  { args: ['chown', 'web:999', '/data'] },
  { env: { URL: 'http://web:80' }, pod: { hostAliases: [{ ip: '10.0.0.1', hostnames: ['web'] }] } },
])('a pod with %j does not call a deleted Service', async (fields) => {
  const other = web({ name: 'front', ...fields });
  expect(hazardsOf(await reportIn(await edited([PROD, web(), other], [PROD, other])))).toEqual([
    'resource-removed:web',
  ]);
});

test('a job that loses its schedule runs at once', async () => {
  const job = (schedule?: string) => ({ jobs: { report: { args: ['report'], schedule } } });
  const { summaries } = await reportOnWeb(job('0 2 * * *'), job());
  expect(JSON.stringify(summaries)).toContain('CronJob → Job, and runs now');
});

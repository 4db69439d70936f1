import fc from 'fast-check';
import { checkManifests } from '../../src/fleet/pipeline/manifests';
import { policy } from '../analysis/checks/admission/cel';
import { projectIn } from '../support/fleet';
import { printTally } from './support/cases';
import { useControlPlane } from './support/control-plane';
import { sampleOf } from './support/sample';
import { eventually, inParallel } from './support/wait';

const cluster = useControlPlane({ apiOnly: true });

const D = 'apps/deployments';
const each = (test: string) => `object.spec.containers.all(c, ${test})`;
const TEAM = "object.metadata.labels['team'] == 'a'";
const PARAMS = { paramKind: { apiVersion: 'v1', kind: 'ConfigMap' } };
const LIMIT = 'object.spec.replicas <= int(params.data.most)';
const rule = (more: object) => ({
  apiGroups: ['*'],
  apiVersions: ['*'],
  operations: ['*'],
  resources: ['deployments'],
  ...more,
});

const CASES: [on: string, expression: string, spec?: object, binding?: object][] = [
  [D, 'object.spec.replicas >= 2'],
  [D, TEAM],
  [D, TEAM, { failurePolicy: 'Ignore' }],
  [D, "has(object.metadata.labels) && 'team' in object.metadata.labels"],
  [D, "object.metadata.?labels[?'team'].orValue('b') == 'b'"],
  [D, 'false', { matchConditions: [{ name: 'team', expression: TEAM }] }],
  [D, 'false', { matchConditions: [{ name: 'team', expression: TEAM }], failurePolicy: 'Ignore' }],
  [
    D,
    'variables.b == true',
    {
      variables: [
        { name: 'a', expression: 'object.spec.template.spec' },
        { name: 'b', expression: 'variables.a.hostNetwork' },
      ],
    },
  ],
  [D, 'false', {}, { matchResources: { namespaceSelector: { matchLabels: { tier: 'prod' } } } }],
  [
    D,
    'false',
    {},
    {
      matchResources: {
        objectSelector: { matchExpressions: [{ key: 'team', operator: 'NotIn', values: ['a'] }] },
      },
    },
  ],
  [D, 'false', {}, { matchResources: { excludeResourceRules: [rule({ resourceNames: ['web-1'] })] } }],
  [
    D,
    'false',
    { matchConstraints: { resourceRules: [rule({ scope: 'Cluster' }), rule({ operations: ['UPDATE'] })] } },
  ],
  [D, LIMIT, PARAMS, { paramRef: { name: 'limits', parameterNotFoundAction: 'Deny' } }],
  [D, LIMIT, PARAMS, { paramRef: { selector: {}, namespace: 'prod', parameterNotFoundAction: 'Deny' } }],
  [D, "namespaceObject.metadata.labels.tier == 'prod' && request.operation == 'CREATE' && oldObject == null"],
  [D, "request.userInfo.username == 'x' || has(object.spec.template.spec.volumes)"],
  [D, "object.spec.strategy.type == 'RollingUpdate'"],
  [D, 'object.spec.template.spec.volumes.all(v, has(v.emptyDir))'],
  ['/pods', each("!c.image.endsWith(':latest')")],
  ['/pods', each("c.imagePullPolicy == 'Always'")],
  ['/pods', each("has(c.resources.requests) && 'cpu' in c.resources.requests")],
  ['/pods', each("!has(c.resources.limits) || c.resources.limits.cpu == '500m'")],
  ['/pods', each("quantity(c.resources.limits.cpu).isLessThan(quantity('1'))")],
  ['/pods', each('has(c.securityContext) && c.securityContext.allowPrivilegeEscalation == false')],
  ['/pods', 'object.spec.hostNetwork == false'],
  ['/pods', '!has(object.spec.securityContext.runAsUser) || object.spec.securityContext.runAsUser > 0'],
  ['/pods', '!has(object.spec.volumes) || object.spec.volumes.all(v, !has(v.hostPath))'],
  ['/pods', '!has(object.spec.tolerations)'],
];

const maybe = <T>(...values: T[]) => fc.constantFrom<T | undefined>(undefined, ...values);

const CHOICES = fc.record({
  namespace: fc.constantFrom('prod', 'dev'),
  labels: maybe<object>({ team: 'a' }, { team: 'b' }, { other: 'a' }),
  replicas: maybe(1, 2, 5),
  pod: fc.record({
    hostNetwork: maybe(true, false),
    securityContext: maybe({ runAsUser: 0 }, { runAsUser: 1000 }),
    volumes: maybe<object[]>(
      [],
      [{ name: 'a', hostPath: { path: '/a' } }],
      [{ name: 'a', emptyDir: {} }],
      [{ name: 'a' }],
    ),
  }),
  container: fc.record({
    image: fc.constantFrom('app:1', 'app:latest'),
    imagePullPolicy: maybe('Always', 'Never'),
    resources: maybe<object>(
      { limits: { cpu: 0.5 } },
      { limits: { cpu: 2 } },
      { requests: { memory: '1Gi' } },
    ),
    securityContext: maybe<object>({ allowPrivilegeEscalation: false }, { runAsNonRoot: true }),
  }),
});

test('policies give the verdicts of the API server, on Deployments and on their pods', async () => {
  const { seed, numRuns } = sampleOf(200);
  // The server names only the first policy that denies, but all that warn.
  const policies = CASES.flatMap(([on, expression, spec, binding], index) =>
    policy(`p${index}.example.com`, on, expression, spec, { ...binding, validationActions: ['Warn'] }),
  );
  const setting = ['prod', 'dev'].flatMap((name, index) => [
    { apiVersion: 'v1', kind: 'Namespace', metadata: { name, labels: { tier: name } } },
    { apiVersion: 'v1', kind: 'ServiceAccount', metadata: { name: 'default', namespace: name } },
    {
      apiVersion: 'v1',
      kind: 'ConfigMap',
      metadata: { name: 'limits', namespace: name },
      data: { most: `${2 - index}` },
    },
  ]);
  for (const object of [...setting, ...policies]) await cluster.create(object);

  const cases = fc
    .sample(CHOICES, { seed, numRuns, unbiased: true })
    .map(({ namespace, labels, replicas, pod, container }, index) => {
      const [name, spec] = [`web-${index}`, { ...pod, containers: [{ name: 'app', ...container }] }];
      const template = { metadata: { labels: { app: name } }, spec };
      const selector = { matchLabels: { app: name } };
      return {
        deployment: {
          apiVersion: 'apps/v1',
          kind: 'Deployment',
          metadata: { name, namespace, labels },
          spec: { replicas, selector, template },
        },
        pod: { apiVersion: 'v1', kind: 'Pod', metadata: { ...template.metadata, name, namespace }, spec },
      };
    });
  const warningsOn = async (object: any) => {
    const answer = await cluster.apply(object, { dryRun: true });
    expect(answer.body.message).toBeUndefined();
    return answer.warnings.join('\n');
  };
  await eventually(async () => expect(await warningsOn(cases[0]!.pod)).toContain(`'p${CASES.length - 1}.`));

  const verdicts = await inParallel(cases, async ({ deployment, pod }) => {
    const warnings = `${await warningsOn(deployment)}${await warningsOn(pod)}`;
    const stdin = Buffer.from(
      [...setting, ...policies, deployment].map((each) => JSON.stringify(each)).join('\n---\n'),
    );
    const { diagnostics, unseen = [] } = checkManifests(
      projectIn('/'),
      { cwd: '/', paths: ['-'], stdin },
      {},
    );
    return CASES.map(([, expression], index) => {
      const names = (text: string) => text.includes(`p${index}.example.com`);
      const berth = diagnostics.some(({ code, message }) => code === 'admission-policy' && names(message))
        ? 'refuses'
        : unseen.some(({ reason }) => names(reason))
          ? 'does not know'
          : 'accepts';
      const agrees = berth !== (names(warnings) ? 'accepts' : 'refuses');
      return {
        verdict: `Berth ${berth}, the server ${names(warnings) ? 'refuses' : 'accepts'}`,
        agrees,
        index,
        expression,
        seed,
        object: JSON.stringify(deployment),
      };
    });
  });
  const tally = printTally(
    'Policies',
    verdicts.flat().map(({ verdict }) => verdict),
  );
  expect(
    verdicts
      .flat()
      .filter(({ agrees }) => !agrees)
      .slice(0, 8),
  ).toEqual([]);
  for (const word of ['accepts', 'refuses'])
    expect(tally[`Berth ${word}, the server ${word}`]).toBeGreaterThan((numRuns * CASES.length) / 4);
});

test("a policy sees the labels that the server gives a Job's template", async () => {
  const LABELS = 'object.spec.template.metadata.labels';
  const expressions = [
    `${LABELS}['job-name'] == object.metadata.name`,
    `'batch.kubernetes.io/controller-uid' in ${LABELS}`,
    `has(${LABELS})`,
    `'team' in ${LABELS}`,
  ];
  const policies = expressions.flatMap((expression, index) =>
    policy(`j${index}.example.com`, 'batch/jobs', expression, {}, { validationActions: ['Warn'] }),
  );
  for (const object of policies) await cluster.create(object);
  const named = (text: string) => [...new Set(text.match(/\bj\d(?=\.example)/g))];

  for (const labels of [{ app: 'once' }, undefined]) {
    const spec = { restartPolicy: 'Never', containers: [{ name: 'app', image: 'app:1' }] };
    const job = {
      apiVersion: 'batch/v1',
      kind: 'Job',
      metadata: { name: 'once', namespace: 'default' },
      spec: { template: { metadata: { labels }, spec } },
    };
    await eventually(async () =>
      expect(named((await cluster.apply(job, { dryRun: true })).warnings.join())).toEqual(['j3']),
    );
    const stdin = Buffer.from([...policies, job].map((each) => JSON.stringify(each)).join('\n---\n'));
    const { diagnostics } = checkManifests(projectIn('/'), { cwd: '/', paths: ['-'], stdin }, {});
    expect(named(diagnostics.map(({ message }) => message).join())).toEqual(['j3']);
  }
});

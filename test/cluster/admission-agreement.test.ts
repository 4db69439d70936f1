import fc from 'fast-check';
import { namespaceWith } from '../admission/pod-changes';
import { build, objectsOf } from '../support/fleet';
import { CLASSES, randomNamespace } from './admission/namespaces';
import { printTally } from './support/cases';
import { bodyOf, ref } from './support/client';
import { useControlPlane } from './support/control-plane';
import { sampleOf } from './support/sample';
import { eventually, inParallel } from './support/wait';

const { seed, numRuns, scaled } = sampleOf(600, 13);

/** The code that stands for each of the server's reasons. */
const REASONS: [string, RegExp][] = [
  ['pod-security', /violates PodSecurity/],
  ['quota-needs-resources', /failed quota/],
  ['quota-exceeded', /exceeded quota/],
  ['limit-range', /usage per|ratio per|is invalid: .*resources/],
];

const cases = fc.sample(randomNamespace, { seed, numRuns, unbiased: true }).map((drawn, index) => {
  const name = `case-${index}`;
  const objects = [...drawn.policies, ...drawn.others, ...drawn.workloads].map((object, at) =>
    JSON.parse(JSON.stringify(object).replaceAll('"any"', `"object-${at}"`)),
  );
  return {
    kind: 'Bundle',
    name,
    namespace: name,
    clusters: [name],
    objects: [namespaceWith(name, drawn.level, drawn.version), ...objects],
  };
});

const cluster = useControlPlane();

function reasonOf(message: string): string | undefined {
  return REASONS.find(([, pattern]) => pattern.test(message))?.[0];
}

/** Applies the policies and then the rest, and gives the first refusal by the server or of a controller, if any. */
async function refusalIn(namespace: string, objects: any[]): Promise<string | undefined> {
  const ofKinds = (...kinds: string[]) => objects.filter(({ kind }) => kinds.includes(kind));
  bodyOf(await cluster.apply(ofKinds('Namespace')[0]));
  await eventually(async () => {
    expect(await cluster.get(ref('v1', 'ServiceAccount', namespace, 'default'))).toBeDefined();
    expect(await cluster.get(ref('v1', 'ConfigMap', namespace, 'kube-root-ca.crt'))).toBeDefined();
  });
  const policies = ofKinds('LimitRange', 'ResourceQuota');
  for (const policy of policies) await cluster.create(policy);
  await eventually(async () => {
    for (const { status } of await cluster.list('v1', 'ResourceQuota', namespace))
      expect(status.hard).toBeDefined();
  });

  for (const object of objects) {
    if (object.metadata.namespace !== namespace || policies.includes(object)) continue;
    const { ok, body } = await cluster.apply(object);
    if (!ok) return body.message;
  }
  const wanted = ofKinds('Deployment', 'StatefulSet', 'Pod').reduce(
    (sum, { spec }) => sum + (spec.replicas ?? 1),
    0,
  );
  return eventually(async () => {
    const events = await cluster.list('v1', 'Event', namespace);
    const refusal = events.find(
      ({ reason, message }) => /FailedCreate|CreateError/.test(reason) && reasonOf(message),
    );
    if (refusal) return refusal.message;
    expect(await cluster.list('v1', 'Pod', namespace)).toHaveLength(wanted);
    expect(await cluster.list('apps/v1', 'ReplicaSet', namespace)).toHaveLength(ofKinds('Deployment').length);
    return undefined;
  });
}

test(`there is an error exactly when something is refused at rest, in ${numRuns} random namespaces from seed ${seed}`, async () => {
  const fleet = build([
    { kind: 'Bundle', name: 'classes', clusters: 'all', objects: CLASSES },
    ...cases.flatMap((bundle) => [{ kind: 'Cluster', name: bundle.name }, bundle]),
  ]);
  for (const object of CLASSES) await cluster.create(object);

  const verdicts = await inParallel(cases, async ({ name, objects }) => {
    const errors = fleet.diagnostics.filter(
      ({ severity, clusters }) => severity === 'error' && clusters?.includes(name),
    );
    const refusal = await refusalIn(name, objectsOf(fleet, name));
    const reason = refusal === undefined ? 'admitted' : reasonOf(refusal);
    const agrees = refusal === undefined ? errors.length === 0 : errors.some(({ code }) => code === reason);
    return {
      name,
      agrees,
      reason,
      refusal,
      errors: errors.map(({ message }) => message),
      objects: JSON.stringify(objects),
    };
  });
  const tally = printTally(
    'Admission',
    verdicts.map(({ reason, agrees }) => `${reason}${agrees ? '' : ', and Berth disagrees'}`),
  );

  expect(verdicts.filter(({ agrees }) => !agrees)).toEqual([]);
  for (const outcome of ['admitted', ...REASONS.map(([code]) => code)])
    expect(tally[outcome]).toBeGreaterThan(scaled(15));
});

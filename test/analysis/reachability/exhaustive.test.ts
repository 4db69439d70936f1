/** The indexed search, against a plain reading of every rule of every policy that shares no code with it. */
import fc from 'fast-check';
import { pathsIn } from '../../../src/analysis/reachability/paths';
import { verdictsIn } from '../../../src/analysis/reachability/verdicts';
import { unknownCluster } from '../../../src/analysis/snapshot/facts';
import { Snapshot } from '../../../src/analysis/snapshot/snapshot';
import { locationInFile } from '../../../src/base/diagnostics/location';
import { deployment, kind, service } from '../kinds/rendered';
import { NAME, namespace } from './objects';
import { MAYBE, NO, YES, type Answer } from '../../../src/base/values/answer';

const SPACES = ['one', 'two'];
const APPS = ['a', 'b', 'c', 'd'];

const some = <T>(item: fc.Arbitrary<T>, maxLength: number) => fc.array(item, { maxLength });
const optional = <T extends object>(fields: { [K in keyof T]: fc.Arbitrary<T[K]> }) =>
  fc.record(fields, { requiredKeys: [] });
const selectorOf = (choices: Record<string, string[]>) => {
  const pair = fc.constantFrom(
    ...Object.entries(choices).flatMap(([key, all]) => all.map((value) => [key, value])),
  );
  const expression = fc.oneof(
    ...Object.entries(choices).flatMap(([key, all]) => [
      fc.record({
        key: fc.constant(key),
        operator: fc.constantFrom('In', 'NotIn'),
        values: fc.subarray(all, { minLength: 1 }),
      }),
      fc.record({ key: fc.constant(key), operator: fc.constantFrom('Exists', 'DoesNotExist') }),
    ]),
  );
  return optional({
    matchLabels: some(pair, 1).map(Object.fromEntries),
    matchExpressions: some(expression, 1),
  });
};
const podSelector = selectorOf({ app: APPS, tier: ['x', 'y'] });
const namespaceSelector = selectorOf({ [NAME]: SPACES, team: ['x', 'y'] });
const protocol = fc.constantFrom('TCP', 'TCP', 'UDP');
const peers = some(
  fc.oneof(
    fc.record({ podSelector }),
    fc.record({ namespaceSelector }),
    fc.record({ podSelector, namespaceSelector }),
  ),
  2,
);
const ports = some(
  fc.oneof(
    optional({ protocol, port: fc.constantFrom<string | number>(80, 8080, 9090, 'main', 'http') }),
    fc.constantFrom({ port: 80, endPort: 8080 }, { port: 8081, endPort: 9090 }),
  ),
  2,
);
const mark = fc.constantFrom('x', 'y', undefined);
const worlds = fc.record({
  teams: fc.tuple(mark, mark),
  apps: fc.array(
    fc.record({
      space: fc.constantFrom(...SPACES),
      tier: mark,
      protocol,
      listens: fc.constantFrom(80, 8080, 9090),
      isByName: fc.boolean(),
    }),
    { minLength: 4, maxLength: 4 },
  ),
  policies: fc.array(
    fc.record({
      space: fc.constantFrom(...SPACES),
      spec: optional({
        podSelector,
        policyTypes: fc.subarray(['Ingress', 'Egress']),
        ingress: some(optional({ from: peers, ports }), 2),
        egress: some(optional({ to: peers, ports }), 2),
      }),
    }),
    { minLength: 1, maxLength: 6 },
  ),
});

function selects(selector: any = {}, labels: any): boolean {
  const holds = ({ key, operator, values = [] }: any) =>
    ({
      In: values.includes(labels[key]),
      NotIn: !values.includes(labels[key]),
      Exists: labels[key] !== undefined,
      DoesNotExist: labels[key] === undefined,
    })[operator as string];
  return (
    Object.entries(selector.matchLabels ?? {}).every(([key, value]) => labels[key] === value) &&
    (selector.matchExpressions ?? []).every(holds)
  );
}

function isOpen({ teams, apps, policies }: any, source: number, target: number): boolean {
  const labels = (index: number) => ({ app: APPS[index], tier: apps[index].tier });
  const { listens, protocol } = apps[target];
  const isPort = ({ protocol: named = 'TCP', port, endPort = port }: any) =>
    named === protocol && (port === undefined || port === 'main' || (port <= listens && listens <= endPort));
  const passes = (type: string, list: string, own: number, other: number) => {
    const { space } = apps[other];
    const isPeer = ({ podSelector, namespaceSelector }: any) =>
      selects(podSelector, labels(other)) &&
      (namespaceSelector
        ? selects(namespaceSelector, { [NAME]: space, team: teams[SPACES.indexOf(space)] })
        : space === apps[own].space);
    const applying = policies.filter(({ space, spec }: any) => {
      const implied = spec.egress?.length ? ['Ingress', 'Egress'] : ['Ingress'];
      const types = spec.policyTypes?.length ? spec.policyTypes : implied;
      return space === apps[own].space && types.includes(type) && selects(spec.podSelector, labels(own));
    });
    const allows = (rule: any) =>
      (!rule[list]?.length || rule[list].some(isPeer)) && (!rule.ports?.length || rule.ports.some(isPort));
    return applying.length === 0 || applying.some(({ spec }: any) => spec[type.toLowerCase()]?.some(allows));
  };
  return passes('Egress', 'to', source, target) && passes('Ingress', 'from', target, source);
}

function verdictsOn({ teams, apps, policies }: any, hasNamespaces: boolean) {
  const args = apps.map(({ space }: any, index: number) => `${APPS[index]}.${space}.svc:80`);
  const objects = [
    ...(hasNamespaces ? SPACES.map((name, index) => namespace(name, { team: teams[index] })) : []),
    ...apps.flatMap(({ space, tier, protocol, listens, isByName }: any, index: number) => [
      deployment(
        `${space}/${APPS[index]}`,
        { args, ports: [{ name: 'main', containerPort: listens, protocol }] },
        {},
        { tier },
      ),
      service(`${space}/${APPS[index]}`, {
        selector: { app: APPS[index] },
        ports: [{ name: 'http', port: 80, protocol, targetPort: isByName ? 'main' : listens }],
      }),
    ]),
    ...policies.map(({ space, spec }: any, index: number) =>
      kind('networking.k8s.io/v1', 'NetworkPolicy')(`${space}/p${index}`, spec),
    ),
  ];
  const source = { kind: 'manifests', namespace: null, name: 'a', generated: 0, allow: [] } as const;
  const model = new Snapshot(unknownCluster(), [
    { ...source, objects: JSON.parse(JSON.stringify(objects)), locate: () => locationInFile('a') },
  ]);
  const verdicts = new Map(verdictsIn(model).map(({ path, passes }) => [path.id, passes]));
  return [...pathsIn(model).values()].flatMap(({ id, from, to }) => {
    // A path that gets no verdict is claimed to be open.
    const passes = verdicts.has(id) ? verdicts.get(id)! : YES;
    return to ? { source: APPS.indexOf(from.name), target: APPS.indexOf(to.name), passes } : [];
  });
}

test('every verdict agrees with it, and hiding the Namespaces only turns some into doubt', () => {
  const answers: Answer[] = [];
  for (const world of fc.sample(worlds, { seed: 29, numRuns: 400 })) {
    const known = verdictsOn(world, true);
    expect(known).toHaveLength(12);
    const expected = known.map((each) => ({
      ...each,
      passes: isOpen(world, each.source, each.target) ? YES : NO,
    }));
    expect({ world, verdicts: known }).toEqual({ world, verdicts: expected });
    const hidden = verdictsOn(world, false);
    answers.push(...hidden.map(({ passes }) => passes));
    expect(hidden.filter(({ passes }, index) => passes !== MAYBE && passes !== known[index]!.passes)).toEqual(
      [],
    );
  }
  expect(answers.filter((each) => each === NO).length).toBeGreaterThan(600);
  expect(answers.filter((each) => each === YES).length).toBeGreaterThan(600);
  expect(answers.filter((each) => each === MAYBE).length).toBeGreaterThan(20);
});

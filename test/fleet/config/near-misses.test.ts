import { buildFleet } from '../../../src/fleet/pipeline/build';
import { projectIn } from '../../support/fleet';
import { tempRepo } from '../../support/repo';

const CLUSTERS = 'kind: Cluster\nname: staging\n---\nkind: Cluster\nname: prod\nvars: {database: live}';
const web = (fields: string, name = 'web') =>
  `kind: Resource\nname: ${name}\nclusters: [prod]\nimage: web:1\n${fields}`;
const inProd = (group: string, entry: string) =>
  web(`${group}: {mailer: {args: [m]}, shard-1: {args: [s]}}\noverrides: {prod: {${group}: {${entry}}}}`);
const child = (name: string) => `kind: Cluster\nname: us\nextends: prod\nvars: {${name}: us}`;
const settings = (name: string, more = '') =>
  `{apiVersion: v1, kind: ConfigMap, metadata: {name: ${name}}${more}}`;
const USES = "env: {DB: '${vars.database}'}";
const PROFILE = `kind: Profile\nname: p\nvars: {database: localhost}\n${USES}`;

function findingsOn(documents: string[], files: Record<string, string> = {}): string[] {
  const dir = tempRepo({ ...files, 'config/all.yaml': [CLUSTERS, ...documents].join('\n---\n') });
  return buildFleet(projectIn(dir))
    .diagnostics.filter(({ code }) => code !== 'empty-cluster')
    .map(({ severity, message }) => `${severity}: ${message}`);
}

test.each([
  [
    'a misspelt worker',
    [inProd('workers', 'mialer: {hosting: {minReplicas: 5}}')],
    /^error: This adds the worker "mialer"/,
  ],
  [
    'the size of a job that is gone',
    [web('overrides: {prod: {jobs: {migrate: {hosting: {memory: 2Gi}}}}}')],
    /^error: "web" has no job "migrate"/,
  ],
  [
    "a profile's size for a worker that a resource does not have",
    [
      'kind: Profile\nname: p\noverrides: {prod: {workers: {mail: {hosting: {minReplicas: 3}}}}}',
      web('use: [p]'),
    ],
    /^error: "web" has no worker "mail"/,
  ],
  [
    "the size of a profile's worker that is dropped",
    [
      'kind: Profile\nname: p\nworkers: {mail: {args: [m]}}',
      web(
        'use: [p]\nworkers: {mail: null}\noverrides: {prod: {workers: {mail: {hosting: {minReplicas: 3}}}}}',
      ),
    ],
    /^error: "web" has no worker "mail"/,
  ],
  [
    'the environment of a job that was renamed',
    [web('jobs: {db-setup: {args: [m]}}\noverrides: {prod: {jobs: {migrate: {env: {DB: prod}}}}}')],
    /^warning: "web" has no job "migrate"/,
  ],
  [
    'the schedule of a job that is gone',
    [web("overrides: {prod: {jobs: {report: {schedule: '0 2 * * *'}}}}")],
    /^warning: "web" has no job "report"/,
  ],
  [
    'the size of a worker that is gone, under defaults with no command',
    [web('workerDefaults: {env: {A: b}}\noverrides: {prod: {workers: {mail: {hosting: {minReplicas: 3}}}}}')],
    /^warning: "web" has no worker "mail"/,
  ],
  [
    'a job to drop that was renamed',
    [inProd('jobs', 'billing: null')],
    /^warning: There is no job "billing" to drop/,
  ],
  [
    'an object to delete that was renamed',
    [
      web(
        `objects: [${settings('settings')}]\noverrides: {prod: {objects: [${settings('cfg', ', $patch: delete')}]}}`,
      ),
    ],
    /^warning: No earlier layer has ConfigMap "cfg"/,
  ],
  [
    'a variable of an extending cluster that was renamed in its parent',
    [child('dbHost'), web(USES)],
    /^warning: .*"dbHost", and "database" keeps/,
  ],
  ['a misspelt job to drop', [inProd('jobs', 'mialer: null')], /"mailer" still runs/],
  [
    'a misspelt variable of an extending cluster',
    [child('databse'), web(USES)],
    /^error: .*"database" keeps/,
  ],
  [
    "a cluster's variable that a profile hides",
    [PROFILE, web('use: [p]')],
    /^error: .*the profile "p" sets it too/,
  ],
  ["Terraform's spelling", [web("env: {DB: '${var.database}'}")], /is no variable/],
  [
    'a variable in a key',
    [
      web(
        "objects: [{apiVersion: acme.io/v1, kind: Thing, metadata: {name: t}, spec: {'${berth.name}': 1}}]",
      ),
    ],
    /not replaced in keys/,
  ],
])('%s is reported once', (_, documents, message) => {
  expect(findingsOn(documents)).toEqual([expect.stringMatching(message)]);
});

test.each([
  ['a worker that is changed', [inProd('workers', 'mailer: {hosting: {minReplicas: 5}}')]],
  ['a worker with its own arguments', [inProd('workers', 'mailers: {args: [x]}')]],
  [
    'a worker that its defaults define',
    [
      web(
        'workerDefaults: {args: [work]}\noverrides: {prod: {workers: {mail: {hosting: {minReplicas: 3}}}}}',
      ),
    ],
  ],
  [
    'one more worker that its environment sets apart, like the others',
    [
      web(
        'workers: {mail: {env: {ROLE: mail}}}\noverrides: {prod: {workers: {export: {env: {ROLE: export}}}}}',
      ),
    ],
  ],
  ['a job that is dropped', [inProd('jobs', 'mailer: null')]],
  [
    'an object that is deleted',
    [
      web(
        `objects: [${settings('cfg')}]\noverrides: {prod: {objects: [${settings('cfg', ', $patch: delete')}]}}`,
      ),
    ],
  ],
  ['a numbered worker', [inProd('workers', 'shard-2: {env: {SHARD: 2}}')]],
  ['a variable that an extending cluster replaces', [child('database'), web(USES)]],
  ["a cluster's variable that another resource gets", [PROFILE, web('use: [p]'), web(USES, 'api')]],
  ["Terraform's own variable", [web("env: {PLAN: '${var.region}'}")]],
])('%s is not reported', (_, documents) => {
  expect(findingsOn(documents)).toEqual([]);
});

test('one slip in a resource does not hide another', () => {
  const overrides = 'overrides: {prod: {jobs: {seed: null}, workers: {mail: {hosting: {minReplicas: 3}}}}}';
  expect(findingsOn([web(overrides)]).sort()).toEqual([
    expect.stringMatching(/^error: "web" has no worker "mail"/),
    'warning: There is no job "seed" to drop.',
  ]);
});

test('a variable that extend.js reads is used', () => {
  const script = 'module.exports = (chart, cluster) => void cluster.vars?.team;';
  expect(findingsOn([child('team'), web(USES)], { 'config/extend.js': script })).toEqual([]);
});

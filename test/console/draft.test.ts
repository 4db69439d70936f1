import { diagnosticsAt } from '../../src/console/editor/model/complaints';
import { changesBetween, patchOf, withEdit, type Draft } from '../../src/console/editor/model/draft';
import { FIELDS, unshownFields, type Field } from '../../src/console/editor/model/fields';
import { hidingOverrides, readField, type Scope } from '../../src/console/editor/model/scope';
import type { Diagnostic } from '../../src/diagnostics/finding';
import type { ClusterOverview } from '../../src/server/types';
import type { JsonObject } from '../../src/values/json';

function cluster(name: string, defaults: JsonObject = {}): ClusterOverview {
  return {
    name,
    labels: { env: 'prod' },
    nodePools: [],
    usage: [],
    defaults,
    complete: true,
    poolFindings: {},
  };
}

function scope(document: JsonObject, rest: Partial<Scope> = {}): Scope {
  return { document, clusters: [cluster('eu')], ...rest };
}

function edit<T>(within: Scope, field: Field<T>, value: T): Draft {
  return withEdit(new Map(), within, field, value);
}

function patch<T>(within: Scope, field: Field<T>, value: T): JsonObject {
  return patchOf(edit(within, field, value), within);
}

describe('the patch of a draft', () => {
  test.each([
    ['3', 3],
    ['0.5', 0.5],
    [' 500m ', '500m'],
    ['0.50', '0.50'],
    ['Infinity', 'Infinity'],
    ['', null],
  ])('sends the text %j as %j', (typed, cpu) => {
    expect(patch(scope({ hosting: { cpu: 1 } }), FIELDS.cpu, typed)).toEqual({ hosting: { cpu } });
  });

  test('is empty for a value that only differs in spelling from the file', () => {
    const within = scope({
      hosting: { deployStrategy: 'recreate', minReplicas: '3', spread: ['Node', 'zone'] },
    });
    expect(patch(within, FIELDS.strategy, 'Recreate')).toEqual({});
    expect(patch(within, FIELDS.minReplicas, '3')).toEqual({});
    expect(patch(within, FIELDS.spread, ['zone', 'node'])).toEqual({});
  });

  test('names only the variables that changed, as text', () => {
    const secret = { secretKeyRef: { name: 'db', key: 'url' } };
    const within = scope({ env: { KEPT: 'a', GONE: 'b', DB: secret } });
    const rows = [
      ['KEPT', 'a'],
      ['DB', secret],
      ['constructor', '1'],
      ['', ''],
    ] as const;
    expect(patch(within, FIELDS.env, [...rows])).toEqual({ env: { GONE: null, constructor: '1' } });
  });

  test("leaves a budget's eviction policy alone when its amount changes", () => {
    const within = scope({
      hosting: { pdb: { minAvailable: 1, unhealthyPodEvictionPolicy: 'AlwaysAllow' } },
    });
    expect(patch(within, FIELDS.budget, { mode: 'maxUnavailable', amount: '0' })).toEqual({
      hosting: { pdb: { maxUnavailable: 0 } },
    });
  });

  test('leaves a newer value alone in a field whose edit was undone', () => {
    const undone = edit(scope({ hosting: { cpu: 1 } }), FIELDS.cpu, '1');
    expect(patchOf(undone, scope({ hosting: { cpu: 2 } }))).toEqual({});
  });

  test("carries an edit over to a newer version without undoing the other author's variables", () => {
    const older = scope({ env: { A: '1', B: '1', C: '1' } });
    const newer = scope({ env: { A: '1', B: '2', D: '2' }, hosting: { cpu: 2 } });
    const draft = edit(older, FIELDS.env, [
      ['A', 'mine'],
      ['B', '1'],
      ['C', '1'],
    ]);
    expect(patchOf(draft, newer)).toEqual({ env: { A: 'mine' } });
    expect(changesBetween(older, newer)).toEqual(['Environment', 'CPU request (none → 2)']);
  });
});

describe('a field under several layers', () => {
  const document = {
    hosting: { pdb: { minAvailable: 2 }, memory: null },
    overrides: {
      eu: { hosting: { cpu: 3 } },
      'env=prod': { hosting: { cpu: 2, pdb: { maxUnavailable: null } } },
      'env=test': { hosting: { memory: '9Gi' } },
    },
  };
  const clusters = [cluster('eu', { hosting: { cpu: 1, memory: '1Gi' } })];

  test('shows what the layers up to the edited one give', () => {
    const cpuIn = (override?: string) => readField(FIELDS.cpu, { document, clusters, override });
    expect(cpuIn()).toMatchObject({ value: '1', own: false, inherited: true });
    expect(cpuIn('env=prod')).toMatchObject({ value: '2', own: true });
    expect(cpuIn('eu')).toMatchObject({ value: '3', own: true });
  });

  test('is cleared by a null, and a budget by a null for its other field', () => {
    const within = { document, clusters, override: 'eu' };
    expect(readField(FIELDS.memory, within).value).toBe('');
    expect(readField(FIELDS.budget, within).value.mode).toBe('none');
  });

  test('knows the later overrides that hide it', () => {
    const hiding = (override?: string) => hidingOverrides(FIELDS.cpu, { document, clusters, override });
    expect(hiding()).toEqual([
      ['eu', '3'],
      ['env=prod', '2'],
    ]);
    expect(hiding('env=prod')).toEqual([['eu', '3']]);
    expect(hiding('eu')).toEqual([]);
  });

  test('writes a choice of "none" where clusters differ, but not an empty text box', () => {
    const within = scope(
      {},
      { clusters: [cluster('eu', { hosting: { nodePool: 'a', cpu: 1 } }), cluster('us')] },
    );
    expect(patch(within, FIELDS.nodePool, '')).toEqual({ hosting: { nodePool: null } });
    expect(patch(within, FIELDS.cpu, '')).toEqual({});
  });
});

test('lists the fields that the form has no control for', () => {
  const hosting = { cpu: 1, autoscaler: 'external', limits: { cpu: 1, 'amd.com/gpu': 1 } };
  expect(unshownFields({ kind: 'Resource', name: 'a', 'x-shared': {}, pod: {}, hosting })).toEqual([
    'pod',
    'hosting.autoscaler',
    'hosting.limits.amd.com/gpu',
  ]);
});

test.each([
  ['hosting.limits["nvidia.com/gpu"]', undefined, true],
  ['overrides.env=prod.hosting.limits["nvidia.com/gpu"]', 'env=prod', true],
  ['overrides["a.io/env=prod"].hosting.limits["nvidia.com/gpu"]', 'a.io/env=prod', true],
  ['overrides.us.hosting.limits["nvidia.com/gpu"]', 'eu', false],
  ['overrides.us.hosting.limits["nvidia.com/gpu"]', undefined, false],
  ['hosting.limits', undefined, false],
])('a diagnostic at %s, while editing the override %s, lies at the GPU field: %s', (path, override, lies) => {
  expect(diagnosticsAt([{ path } as Diagnostic], FIELDS.gpuLimit.keys, override)).toHaveLength(lies ? 1 : 0);
});

import fs from 'node:fs';
import path from 'node:path';
import { build } from '../support/fleet';
import { describeWithReferenceData, REFERENCE_DATA } from '../support/repo';

const read = (...file: string[]) =>
  fs.readFileSync(path.join(REFERENCE_DATA, '..', 'cases', ...file), 'utf8');
const found = (config: Parameters<typeof build>[0]) =>
  build(config).diagnostics.map(({ severity, code }) => `${severity} ${code}`);

describeWithReferenceData('cases that a control plane judged', () => {
  test.each([
    ['quota-exceeded-at-rest', 'error quota-exceeded'],
    ['quota-exceeded-by-surge', 'warning rollout-cannot-surge'],
    ['quota-pod-count', 'error quota-exceeded'],
    ['quota-load-balancer-count', 'error quota-exceeded'],
    ['quota-demands-requests-of-init-container', 'error quota-needs-resources'],
    ['limit-range-max', 'error limit-range'],
    ['limit-range-ratio', 'error limit-range'],
    ['limit-range-default-below-request', 'error limit-range'],
    ['pod-security-restricted', 'error pod-security'],
    ['pod-security-baseline-host-path', 'error pod-security'],
  ])('%s gives %s, and its healthy twin nothing', (name, finding) => {
    const { broken, healthy } = JSON.parse(read('scenarios.json')).find((each: any) => each.name === name);
    expect(found(broken)).toEqual([finding]);
    expect(found(healthy)).toEqual([]);
  });

  test.each([
    ['quota-blocks-surge', 'warning rollout-cannot-surge'],
    ['pod-security', 'error pod-security'],
  ])('the report %s gives %s', (name, finding) => {
    expect(found({ 'fleet.yaml': read('reports', name, 'config', 'fleet.yaml') })).toEqual([finding]);
  });

  test('a quota on storage or GPUs demands no value', () => {
    const { config } = JSON.parse(read('look-alikes.json')).find(({ name }: any) =>
      name.startsWith('quota-'),
    );
    expect(found(config)).toEqual([]);
  });
});

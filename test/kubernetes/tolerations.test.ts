import { tolerates, tolerationProblems } from '../../src/kubernetes/tolerations';
import recorded from '../fixtures/kubernetes/tolerations.json';

test.each(recorded)('agrees with the API server on $toleration', ({ toleration, accepted }) => {
  expect(tolerationProblems(toleration as object).length === 0).toBe(accepted);
});

test.each([
  [{ operator: 'Exists' }, true],
  [{ key: 'gpu', operator: 'Exists' }, true],
  [{ key: 'gpu', value: 'l4', effect: 'NoSchedule' }, true],
  [{ key: 'gpu' }, false],
  [{ key: 'gpu', value: 'a100' }, false],
  [{ key: 'spot', operator: 'Exists' }, false],
  [{ key: 'gpu', operator: 'Exists', effect: 'NoExecute' }, false],
])('%j tolerates gpu=l4:NoSchedule: %s', (toleration, expected) => {
  expect(tolerates(toleration, { key: 'gpu', value: 'l4', effect: 'NoSchedule' })).toBe(expected);
});

import fc from 'fast-check';

const keys = fc.constantFrom('zone', 'gpu', 'tier', 'constructor');
const values = fc.constantFrom('a', 'b', 'c', '');

export const labelSets = fc.dictionary(keys, values, { maxKeys: 4 });

export const selectors = fc.record({
  matchLabels: fc.dictionary(keys, values, { maxKeys: 2 }),
  matchExpressions: fc.array(
    fc.oneof(
      fc.record({
        key: keys,
        operator: fc.constantFrom('In', 'NotIn'),
        values: fc.array(values, { minLength: 1, maxLength: 3 }),
      }),
      fc.record({ key: keys, operator: fc.constantFrom('Exists', 'DoesNotExist') }),
    ),
    { maxLength: 3 },
  ),
});

import { isEmpty, own } from '../../values/json';
import { labelKeyProblem, labelValueProblem } from '../../values/names';
import { isBlank, type Maybe, type Report } from '../report';
import type { LabelSelector, LabelSelectorRequirement } from '../types.generated';
import { checkLabels, type TextMap } from './metadata';

const OPERATORS = ['In', 'NotIn', 'Exists', 'DoesNotExist'];

export function checkSelector(selector: LabelSelector, at: Report): void {
  at.field('matchLabels', selector.matchLabels, checkLabels);
  at.each('matchExpressions', selector.matchExpressions, checkRequirement);
}

export function isEmptySelector(selector: LabelSelector): boolean {
  return isEmpty(selector.matchLabels) && isBlank(selector.matchExpressions);
}

/** The first key for which `labels` fail the selector; undefined if they match it. */
export function unmatchedKey(
  { matchLabels, matchExpressions }: LabelSelector,
  labels: Maybe<TextMap>,
): string | undefined {
  for (const key in matchLabels) if (own(labels, key) !== matchLabels[key]) return key;
  return matchExpressions?.find(({ key, operator, values }) => {
    const value = own(labels, key);
    const found = value != null && (operator.endsWith('In') ? Boolean(values?.includes(value)) : true);
    return found !== (operator === 'In' || operator === 'Exists');
  })?.key;
}

/** The rules that label and node selectors share. */
export function checkKeyAndValues({ key, operator, values }: LabelSelectorRequirement, at: Report): void {
  at.name('key', key, labelKeyProblem);
  if (operator === 'In' || operator === 'NotIn')
    at.require('values', values, `List at least one for ${operator}.`);
  if (operator === 'Exists' || operator === 'DoesNotExist') at.forbid('values', values, `with ${operator}`);
}

function checkRequirement(requirement: LabelSelectorRequirement, at: Report): void {
  at.choice('operator', requirement.operator, OPERATORS);
  checkKeyAndValues(requirement, at);
  at.names('values', requirement.values, labelValueProblem);
}

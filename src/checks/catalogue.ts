import { INPUT_CODES, type CodeInfo } from '../diagnostics/codes';
import { RULES } from './rules.generated';

/** Every code that a finding can have. A rule that shares a code of the input keeps that code's meaning. */
export const CODES: ReadonlyMap<string, CodeInfo> = new Map<string, CodeInfo>([
  ...RULES.map(({ code, severity, summary }) => [code, { severity, summary }] as const),
  ...Object.entries(INPUT_CODES),
]);

/** The codes that `allow` may list. */
export const ALLOWABLE_CODES: readonly string[] = [...CODES]
  .filter(
    ([code, { severity }]) =>
      severity === 'warning' || RULES.some((rule) => rule.code === code && !rule.mandatory),
  )
  .map(([code]) => code)
  .sort();

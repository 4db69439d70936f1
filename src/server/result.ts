import { diagnosticJson } from '../diagnostics/finding';
import type { WriteOutcome } from '../editing/write';
import { asWritten } from '../editing/written';
import type { WriteResult } from './types';

/** The answer to a write, which `berth patch --format json` prints too. */
export function resultOf(outcome: WriteOutcome): WriteResult {
  const { resource, diff, configDiff, review, diagnostics, commit } = outcome;
  return {
    resource: asWritten(resource),
    diff,
    configDiff,
    review,
    diagnostics: diagnostics.map(diagnosticJson),
    commit,
  };
}

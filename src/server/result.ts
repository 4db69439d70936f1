import { diagnosticJson } from '../diagnostics/finding';
import type { WriteOutcome } from '../editing/write';
import { asWritten } from '../editing/written';
import type { WriteResult } from './types';

/** The answer to a write, which `berth patch --format json` prints too. */
export function resultOf({ resource, diff, diagnostics, commit }: WriteOutcome): WriteResult {
  return { resource: asWritten(resource), diff, diagnostics: diagnostics.map(diagnosticJson), commit };
}

import type { Diagnostic } from '../../../diagnostics/finding';
import type { Keys } from './json';

/** What the form shows at a field. */
export type Complaint = Pick<Diagnostic, 'severity' | 'message' | 'hint'>;

/** `labels["example.com/team"]` and `ports[0].port` as lists of keys. */
function keysOf(path: string): string[] {
  return [...path.matchAll(/\[("(?:[^"\\]|\\.)*")\]|[^.[\]]+/g)].map(([plain, quoted]) =>
    quoted === undefined ? plain : (JSON.parse(quoted) as string),
  );
}

/** Of one resource's diagnostics, those at or below `keys`, in the resource itself or the edited override. */
export function diagnosticsAt(
  diagnostics: readonly Diagnostic[],
  keys: Keys,
  override?: string,
): Diagnostic[] {
  return diagnostics.filter(({ path }) => {
    const steps = keysOf(path);
    const inLayer = steps[0] === 'overrides' && steps[1] === override ? steps.slice(2) : steps;
    return keys.every((key, index) => inLayer[index] === key);
  });
}

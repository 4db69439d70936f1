import type { Problem } from '../../diagnostics/finding';
import type { FoundText } from '../strings';

const MARKER = '+argocd:skip-file-rendering';

export function holdsSkipMarker(text: string): boolean {
  return text.length >= MARKER.length && text.includes(MARKER);
}

/** Holds with no `gitops` block too, since the Application may be written by other means. */
export function skipMarkerProblems(suspects: readonly FoundText[]): Problem[] {
  return suspects
    .filter(({ text }) => holdsSkipMarker(text))
    .map(({ path }) => ({
      code: 'invalid-value',
      path,
      message: `Argo CD skips a file that contains "${MARKER}", even inside a value, and prunes its objects.`,
      hint: 'Remove or reword that text.',
    }));
}

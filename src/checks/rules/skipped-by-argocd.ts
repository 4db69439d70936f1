import type { Problem } from '../../diagnostics/finding';
import type { KubeObject } from '../../values/object';
import { pathsOfText } from '../strings';

const MARKER = '+argocd:skip-file-rendering';

/** Holds with no `gitops` block too, since the Application may be written by other means. */
export function skipMarkerProblems(object: KubeObject, json: string): Problem[] {
  if (!json.includes(MARKER)) return [];
  return pathsOfText(object, (text) => text.includes(MARKER)).map((path) => ({
    code: 'invalid-value',
    path,
    message: `Argo CD skips a file that contains "${MARKER}", even inside a value, and prunes its objects.`,
    hint: 'Remove or reword that text.',
  }));
}

import type { KubeObject } from '../values/object';
import { holdsCredential } from '../values/secrets';
import { scanText, type TextScan } from '../values/text-scan';

export const ARGOCD_SKIP_MARKER = '+argocd:skip-file-rendering';

const SHORTEST_SUSPECT = 10;

/** The rules take one object after another, so remembering the last scan is enough to walk each only once. */
let last: { readonly object: KubeObject; readonly scan: TextScan } | undefined;

/** An object's size, and those of its strings that hold a credential or Argo CD's marker. */
export function textOfObject(object: KubeObject): TextScan {
  if (last?.object !== object) last = { object, scan: scanText(object, isSuspect) };
  return last.scan;
}

/** Both need a colon or a key's dashes, which few strings have. */
function isSuspect(text: string): boolean {
  return (
    text.length >= SHORTEST_SUSPECT &&
    /:|-----/.test(text) &&
    (text.includes(ARGOCD_SKIP_MARKER) || holdsCredential(text))
  );
}

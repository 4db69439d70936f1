import { quote } from '../diagnostics/words';
import type { KubeObject } from '../values/object';

/** `Deployment "web"`. */
export function titleOf({ kind, metadata }: KubeObject): string {
  return `${kind} ${quote(metadata.name)}`;
}

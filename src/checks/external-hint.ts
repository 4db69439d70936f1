import { quote } from '../diagnostics/words';
import type { ObjectRef } from '../values/object';

/** How to tell Berth of an object that is made outside Git. */
export function externalHint({ group, kind, namespace, name }: ObjectRef): string {
  const type =
    group.includes('.') && !group.endsWith('.k8s.io')
      ? `apiVersion: ${group}/v1, kind: ${kind}`
      : `kind: ${kind}`;
  const metadata = `name: ${quote(name)}${namespace === undefined ? '' : `, namespace: ${quote(namespace)}`}`;
  return `If it is made outside Git, list {${type}, metadata: {${metadata}}} under "objects" in a Bundle with "external: true".`;
}

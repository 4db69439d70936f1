import type { SourcedObject } from '../cluster/objects';
import { quote } from '../diagnostics/words';
import type { ObjectRef } from '../values/object';

/** How to tell Berth of an object that `user` needs, and that is made outside Git. */
export function externalHint({ group, kind, namespace, name }: ObjectRef, user: SourcedObject): string {
  if (user.source.kind === 'manifests') {
    return kind === 'Namespace'
      ? 'If it exists already, name it with --namespace.'
      : 'If it exists already, give it with one more --manifests, or list it in a Bundle with "external: true" and pass --cluster.';
  }
  const type =
    group.includes('.') && !group.endsWith('.k8s.io')
      ? `apiVersion: ${group}/v1, kind: ${kind}`
      : `kind: ${kind}`;
  const metadata = `name: ${quote(name)}${namespace === undefined ? '' : `, namespace: ${quote(namespace)}`}`;
  return `If it is made outside Git, list {${type}, metadata: {${metadata}}} under "objects" in a Bundle with "external: true".`;
}

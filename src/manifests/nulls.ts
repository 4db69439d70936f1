import { formatPath } from '../diagnostics/location';
import { isNamespaced } from '../kubernetes/kinds';
import { isEncrypted } from '../kubernetes/sops';
import { isObject, type Json, type JsonObject } from '../values/json';
import { groupOf, type KubeObject } from '../values/object';
import { nonEmpty, omit, setOwn } from '../values/maps';

const TEXT_MAPS = new Set<unknown>(['labels', 'annotations', 'data', 'matchLabels', 'nodeSelector']);

/**
 * Templates leave keys with no value. A field of Kubernetes' own types is then absent, while a custom resource may
 * mean the null. In a map of text, server-side apply stores "" and client-side apply nothing: `blanks` are those.
 */
export function withoutNulls(input: KubeObject): { object: KubeObject; blanks: string[] } {
  if (isEncrypted(input)) return { object: input, blanks: [] };
  const blanks: string[] = [];
  const path: (string | number)[] = [];
  const stripMap = (map: JsonObject): JsonObject => {
    const stripped: JsonObject = {};
    for (const key in map) {
      const value = map[key];
      if (value === '' && key === 'protocol' && path.at(-2) === 'ports') continue;
      if (value != null) setOwn(stripped, key, stripAt(key, value));
      else if (value === null && TEXT_MAPS.has(path.at(-1))) {
        blanks.push(formatPath([...path, key]));
        setOwn(stripped, key, '');
      }
    }
    return stripped;
  };
  const stripAt = (step: string | number, value: Json): Json => {
    if (!mayHoldBlanks(value)) return value;
    path.push(step);
    const stripped = isObject(value)
      ? stripMap(value)
      : (value as Json[]).map((item, index) => stripAt(index, item));
    path.pop();
    return stripped;
  };

  const { apiVersion, kind } = input;
  const { name, namespace, ...metadata } = stripAt('metadata', input.metadata) as JsonObject;
  const body = omit(input, 'apiVersion', 'kind', 'metadata');
  const object = {
    apiVersion,
    kind,
    metadata: nonEmpty({ name, namespace, ...metadata }),
    ...(holdsOnlyOwnTypes(input) ? stripMap(body) : body),
  } as KubeObject;
  return { object, blanks };
}

/** Most maps and lists hold none, and need no copy. */
function mayHoldBlanks(value: Json | undefined): boolean {
  if (typeof value !== 'object' || value === null) return false;
  if (Array.isArray(value)) return value.some(mayHoldBlanks);
  for (const key in value) {
    const entry = value[key];
    if (entry == null || (entry === '' && key === 'protocol') || mayHoldBlanks(entry)) return true;
  }
  return false;
}

function holdsOnlyOwnTypes({ apiVersion, kind }: KubeObject): boolean {
  const isBuiltIn =
    isNamespaced(apiVersion, kind) !== undefined && /^[^.]*$|\.k8s\.io$/.test(groupOf(apiVersion));
  return isBuiltIn && kind !== 'CustomResourceDefinition';
}

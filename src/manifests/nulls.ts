import { formatPath, type Path } from '../diagnostics/location';
import { isNamespaced } from '../kubernetes/kinds';
import { isEncrypted } from '../kubernetes/sops';
import { isObject, type Json, type JsonObject } from '../values/json';
import { groupOf, type KubeObject } from '../values/object';
import { nonEmpty, omit } from '../values/maps';

const TEXT_MAPS = new Set<unknown>(['labels', 'annotations', 'data', 'matchLabels', 'nodeSelector']);

/**
 * Templates leave keys with no value. A field of Kubernetes' own types is then absent, while a custom resource may
 * mean the null. In a map of text, server-side apply stores "" and client-side apply nothing: `blanks` are those.
 */
export function withoutNulls(input: KubeObject): { object: KubeObject; blanks: string[] } {
  if (isEncrypted(input)) return { object: input, blanks: [] };
  const blanks: string[] = [];
  const stripMap = (map: JsonObject, path: Path): JsonObject => {
    const entries = Object.entries(map).flatMap(([key, value]): [string, Json][] => {
      if (value === '' && key === 'protocol' && path.at(-2) === 'ports') return [];
      if (value != null) return [[key, strip(value, [...path, key])]];
      if (value === undefined || !TEXT_MAPS.has(path.at(-1))) return [];
      blanks.push(formatPath([...path, key]));
      return [[key, '']];
    });
    return Object.fromEntries(entries);
  };
  const strip = (value: Json, path: Path): Json => {
    if (Array.isArray(value)) return value.map((item, index) => strip(item, [...path, index]));
    return isObject(value) ? stripMap(value, path) : value;
  };

  const { apiVersion, kind } = input;
  const { name, namespace, ...metadata } = stripMap(input.metadata, ['metadata']);
  const body = omit(input, 'apiVersion', 'kind', 'metadata');
  const object = {
    apiVersion,
    kind,
    metadata: nonEmpty({ name, namespace, ...metadata }),
    ...(holdsOnlyOwnTypes(input) ? stripMap(body, []) : body),
  } as KubeObject;
  return { object, blanks };
}

function holdsOnlyOwnTypes({ apiVersion, kind }: KubeObject): boolean {
  const isBuiltIn =
    isNamespaced(apiVersion, kind) !== undefined && /^[^.]*$|\.k8s\.io$/.test(groupOf(apiVersion));
  return isBuiltIn && kind !== 'CustomResourceDefinition';
}

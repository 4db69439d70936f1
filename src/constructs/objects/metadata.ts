import { NAME_LABEL } from '../../model/derived';
import { isEmpty, sortedMap, type StringMap } from '../../values/json';
import type { ObjectMeta } from '../../values/object';

export const MANAGED_BY: StringMap = { 'app.kubernetes.io/managed-by': 'berth' };

/** What every object made for `name` carries. */
export function metadataFor(name: string, namespace: string, labels?: StringMap): ObjectMeta {
  const generated = { ...MANAGED_BY, [NAME_LABEL]: name };
  return { name, namespace, labels: labels ? sortedMap({ ...generated, ...labels }) : generated };
}

export function annotated(metadata: ObjectMeta, annotations: StringMap | undefined): ObjectMeta {
  return annotations && !isEmpty(annotations)
    ? { ...metadata, annotations: sortedMap(annotations) }
    : metadata;
}

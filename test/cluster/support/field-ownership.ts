import { bodyOf, type Cluster, type Ref } from './client';

export const FLUX_MANAGER = 'kustomize-controller';

interface FieldSet {
  [field: string]: FieldSet;
}

/** Before it applies, Flux makes kubectl's fields its own, so that the apply removes those that are not in Git. */
export async function takeOverFields(cluster: Cluster, object: Ref): Promise<void> {
  const entries: any[] = (await cluster.get(object))?.metadata.managedFields ?? [];
  const isTaken = ({ manager, subresource }: any) =>
    !subresource && (manager.startsWith('kubectl') || manager === 'before-first-apply');
  if (!entries.some(isTaken)) return;
  const merged = entries.filter((entry) => isTaken(entry) || entry.manager === FLUX_MANAGER);
  const fieldsV1 = merged.map((entry) => entry.fieldsV1).reduce(union);
  const own = { ...merged[0], manager: FLUX_MANAGER, operation: 'Apply', fieldsV1 };
  const managedFields = [own, ...entries.filter((entry) => !merged.includes(entry))];
  const patch = [{ op: 'replace', path: '/metadata/managedFields', value: managedFields }];
  bodyOf(await cluster.request('PATCH', await cluster.urlOf(object), patch, 'application/json-patch+json'));
}

function union(a: FieldSet, b: FieldSet): FieldSet {
  const all = { ...a };
  for (const [field, inner] of Object.entries(b)) all[field] = union(a[field] ?? {}, inner);
  return all;
}

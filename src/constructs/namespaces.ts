import { DEFAULT_NAMESPACE } from '../model/common';
import { memoize } from '../values/memo';
import { dnsLabelProblem } from '../values/names';
import { isKind, type KubeObject } from '../values/object';
import { MANAGED_BY } from './objects/metadata';
import { withSyncOptions } from './sync-options';
import type { Unit } from './unit';

const namespaceObject = memoize((name) =>
  withSyncOptions({ apiVersion: 'v1', kind: 'Namespace', metadata: { name, labels: { ...MANAGED_BY } } }),
);

/**
 * Gives each namespace in use its `00-namespace` file, which kubectl reads first. A Namespace that the user
 * wrote moves there, in place of the generated one.
 */
export function withNamespaces(units: readonly Unit[], create: boolean): Unit[] {
  const split = units.flatMap((unit) =>
    unit.kind !== 'namespace' && unit.objects.some(movesOut) ? splitOut(unit) : unit,
  );
  const written = new Set<string>();
  const firstUsers = new Map<string, readonly [Unit, KubeObject]>();
  for (const unit of split) {
    if (unit.kind === 'namespace') continue;
    for (const object of unit.objects) {
      const { name, namespace } = object.metadata;
      if (movesOut(object)) written.add(name);
      else if (namespace !== undefined && !firstUsers.has(namespace))
        firstUsers.set(namespace, [unit, object]);
    }
  }
  const result = split.filter((unit) => unit.kind !== 'namespace' || !written.has(folderOf(unit)));
  if (!create) return result;
  const present = new Set(result.filter((unit) => unit.kind === 'namespace').map(folderOf));
  for (const [name, [user, object]] of firstUsers) {
    if (written.has(name) || present.has(name) || !hasOwnFile(name)) continue;
    result.push({
      kind: 'namespace',
      file: fileOf(name),
      objects: [namespaceObject(name)],
      allow: [],
      placeOf: () => user.placeOf(object, ['metadata', 'namespace']),
    });
  }
  return result;
}

function splitOut(unit: Unit): Unit[] {
  const moved = unit.objects.filter(movesOut).map((object): Unit => ({
    kind: 'bundle',
    file: fileOf(object.metadata.name),
    objects: [object],
    allow: unit.allow,
    placeOf: unit.placeOf,
  }));
  const staying = unit.objects.filter((object) => !movesOut(object));
  return staying.length > 0 ? [...moved, { ...unit, objects: staying }] : moved;
}

function movesOut(object: KubeObject): boolean {
  return isKind(object, '', 'Namespace') && hasOwnFile(object.metadata.name);
}

/** Kubernetes makes `default` and `kube-*` itself. An invalid name is for the checks to report. */
function hasOwnFile(name: string): boolean {
  return (
    typeof name === 'string' &&
    name !== DEFAULT_NAMESPACE &&
    !name.startsWith('kube-') &&
    !dnsLabelProblem(name)
  );
}

function fileOf(namespace: string): string {
  return `${namespace}/00-namespace.k8s.yaml`;
}

function folderOf({ file }: Unit): string {
  return file.slice(0, file.indexOf('/'));
}

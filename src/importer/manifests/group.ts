/** Decides which file each object goes to. A wrong guess here changes no object, only where it is read. */
import { groupBy } from '../../values/group';
import { isNamespaced } from '../../kubernetes/kinds';
import { workloadKindOf } from '../../kubernetes/workload-kinds';
import { isObject, own, type Json, type JsonObject } from '../../values/json';
import { groupOf, groupKindOf, type KubeObject } from '../../values/object';
import { mapAt, textAt } from '../../values/maps';
import type { Manifest } from './read';

/** The objects of one config file. */
export interface Group {
  readonly name: string;
  readonly namespace: string;
  /** The workload that the other objects belong to, if there is one. */
  readonly workload?: Manifest;
  readonly others: readonly Manifest[];
  /** The workload gave no count, and nothing in the input scales it. */
  readonly replicasAssumed?: boolean;
}

type Owners = (object: KubeObject) => readonly Manifest[];

/** How a pod spec names the objects that it uses: by the key of the reference, their type and the name's path. */
const POD_REFERENCES: Readonly<Record<string, readonly [type: string, ...path: string[]]>> = {
  serviceAccountName: ['/ServiceAccount'],
  configMap: ['/ConfigMap', 'name'],
  configMapRef: ['/ConfigMap', 'name'],
  configMapKeyRef: ['/ConfigMap', 'name'],
  persistentVolumeClaim: ['/PersistentVolumeClaim', 'claimName'],
};

export function podTemplateOf(workload: KubeObject): JsonObject {
  return mapAt(workload, ...(workloadKindOf(workload)?.templatePath ?? []));
}

/** The kind and name that an HPA, a KEDA ScaledObject or a VerticalPodAutoscaler acts on. */
export function scaleTargetOf(object: KubeObject): string | undefined {
  const spec = mapAt(object, 'spec');
  const target = spec.scaleTargetRef ?? spec.targetRef;
  const name = textAt(target, 'name');
  return name && `${textAt(target, 'kind') ?? 'Deployment'}/${name}`;
}

export function groupManifests(manifests: readonly Manifest[], fallbackNamespace: string): Group[] {
  const workloads = manifests.filter(({ object }) => workloadKindOf(object));
  const rest = manifests.filter(({ object }) => !workloadKindOf(object));
  const ownersOf = indexOwners(workloads, rest);
  const served = new Map(workloads.map((workload) => [workload, [] as Manifest[]]));
  const loose: Manifest[] = [];
  for (const manifest of rest) {
    const owner = soleOwner(manifest.object, ownersOf);
    ((owner && served.get(owner)) ?? loose).push(manifest);
  }

  const home = commonestNamespace(manifests) ?? fallbackNamespace;
  const namespaceOf = ({ object }: Manifest): string =>
    groupKindOf(object) === '/Namespace' ? object.metadata.name : (object.metadata.namespace ?? home);
  const shared = groupBy(loose, (manifest) => `${namespaceOf(manifest)}-${topicOf(manifest.object)}`);
  return [
    ...[...served].map(([workload, others]) => {
      return { name: workload.object.metadata.name, namespace: namespaceOf(workload), workload, others };
    }),
    ...[...shared].map(([name, others]) => ({ name, namespace: namespaceOf(others[0]), others })),
  ];
}

function soleOwner(object: KubeObject, ownersOf: Owners): Manifest | undefined {
  const owners = [...new Set(ownersOf(object))];
  if (owners.length === 1) return owners[0];
  // A canary or a Job may carry the labels that the main Service selects.
  return (
    selectedLabelsOf(object) && owners.find((owner) => owner.object.metadata.name === object.metadata.name)
  );
}

function indexOwners(workloads: readonly Manifest[], rest: readonly Manifest[]): Owners {
  const index = new Map<string, Manifest[]>();
  const keyOf = (from: KubeObject, what: string): string => `${from.metadata.namespace} ${what}`;
  const lookUp = (from: KubeObject, what: string): Manifest[] => index.get(keyOf(from, what)) ?? [];
  const add = (workload: Manifest, what: string): void => {
    const key = keyOf(workload.object, what);
    if (!index.get(key)?.push(workload)) index.set(key, [workload]);
  };
  const labelsOf = ({ object }: Manifest): JsonObject => mapAt(podTemplateOf(object), 'metadata', 'labels');

  for (const workload of workloads) {
    add(workload, `${workload.object.kind}/${workload.object.metadata.name}`);
    for (const [key, value] of Object.entries(labelsOf(workload))) add(workload, `${key}=${String(value)}`);
    eachEntry(podTemplateOf(workload.object).spec, (key, value) => {
      const [type, ...path] = own(POD_REFERENCES, key) ?? [];
      if (type) add(workload, `${type} ${textAt(value, ...path)}`);
    });
  }

  const ownersOf: Owners = (object) => {
    const selector = Object.entries(selectedLabelsOf(object) ?? {});
    if (selector.length > 0) {
      const fewest = selector
        .map(([key, value]) => lookUp(object, `${key}=${String(value)}`))
        .reduce((a, b) => (a.length <= b.length ? a : b));
      return fewest.filter((workload) =>
        selector.every(([key, value]) => own(labelsOf(workload), key) === value),
      );
    }
    if (groupKindOf(object) !== 'networking.k8s.io/Ingress') {
      return lookUp(object, scaleTargetOf(object) ?? `${groupKindOf(object)} ${object.metadata.name}`);
    }
    const backends: Manifest[][] = [];
    eachEntry(object.spec, (key, value) => {
      if (key === 'service') backends.push(lookUp(object, `/Service ${textAt(value, 'name')}`));
    });
    return backends.every((owners) => owners.length > 0) ? backends.flat() : [];
  };

  for (const { object } of rest) {
    const owner = groupKindOf(object) === '/Service' ? soleOwner(object, ownersOf) : undefined;
    if (owner) add(owner, `/Service ${object.metadata.name}`);
  }
  return ownersOf;
}

function selectedLabelsOf(object: KubeObject): JsonObject | undefined {
  switch (groupKindOf(object)) {
    case '/Service':
      return mapAt(object, 'spec', 'selector');
    case 'policy/PodDisruptionBudget':
      return mapAt(object, 'spec', 'selector', 'matchLabels');
    case 'networking.k8s.io/NetworkPolicy':
      return mapAt(object, 'spec', 'podSelector', 'matchLabels');
    default:
      return undefined;
  }
}

function eachEntry(value: Json | undefined, visit: (key: string, value: Json | undefined) => void): void {
  if (Array.isArray(value)) return value.forEach((item) => eachEntry(item, visit));
  for (const [key, each] of Object.entries(isObject(value) ? value : {})) {
    visit(key, each);
    eachEntry(each, visit);
  }
}

/** A custom object with no namespace stays beside its definition, which is how Berth knows to give it none. */
function topicOf({ apiVersion, kind, metadata }: KubeObject): string {
  if (groupOf(apiVersion) === 'rbac.authorization.k8s.io') return 'rbac';
  const needsDefinition = metadata.namespace === undefined && isNamespaced(apiVersion, kind) === undefined;
  return needsDefinition || groupOf(apiVersion) === 'apiextensions.k8s.io' ? 'crds' : 'shared';
}

/** Where the files of cluster-scoped objects go. */
function commonestNamespace(manifests: readonly Manifest[]): string | undefined {
  const namespaces = manifests.flatMap(({ object }) => object.metadata.namespace ?? []);
  return [...groupBy(namespaces, (name) => name).values()].sort((a, b) => b.length - a.length)[0]?.[0];
}

export function membersOf({ workload, others }: Group): Manifest[] {
  return workload ? [workload, ...others] : [...others];
}

import { memoize } from '../../base/values/memo';
import type { Path } from '../../base/diagnostics/location';
import { mapOf } from '../../base/values/loose';
import type { KubeObject, ObjectRef } from '../../base/values/object';
import { oncePer } from '../../base/values/once';
import { volumeClaimTemplatesOf } from './claim-templates';
import { refersTo, type KindReference } from '../kinds/kind';
import { isNamespaced } from '../kinds/lookup';
import type { Snapshot } from './snapshot';
import type { SourcedObject } from './objects';
import { backendsOf, routesOf } from './routes';
import { NOT_CALLED, settingsOf } from './container-settings';
import { surroundingsOf } from './surroundings';
import { Workload } from './workload';
import type * as k8s from '../../kubernetes/types.generated';
import { containersOf, type Typed } from './typed';

/** One object's use of another. */
export interface Reference extends KindReference {
  readonly from: SourcedObject;
  /** Pods start without the target or its keys. */
  readonly isOptional?: boolean;
}

type Evidence = Reference['evidence'];

type Use = Omit<Reference, 'from' | 'target'> & { readonly kind: string; readonly name?: string };

const CLUSTER_SCOPED_GROUPS: Readonly<Record<string, string>> = {
  PriorityClass: 'scheduling.k8s.io',
  RuntimeClass: 'node.k8s.io',
};

/** `db.shop.svc`, with or without the usual domain. A name that contains a variable does not match. */
const SERVICE_NAME =
  /(?<![\w)}%*$-])([a-z][-a-z0-9]*)\.([a-z0-9][-a-z0-9]*)\.svc(?=\.cluster\.local|[^\w.-]|$)/g;

export const UNRESOLVED = 'that host name does not resolve';

const REFUSED = 'Kubernetes will refuse its pods';

/** What happens to pods without an object of each kind. */
const WITHOUT: Readonly<Record<string, string>> = {
  ServiceAccount: REFUSED,
  PriorityClass: REFUSED,
  RuntimeClass: REFUSED,
  ConfigMap: 'its pods cannot start',
  Secret: 'its pods cannot start',
  PersistentVolumeClaim: 'its pods stay Pending',
};

/** Every use of one object by another: by running pods, and as each kind declares. */
export const referencesIn = oncePer((model: Snapshot): readonly Reference[] => {
  const all: Reference[] = [];
  const add = (from: SourcedObject, references: readonly KindReference[] = [], least?: Evidence): void => {
    for (const { target, path, without, evidence = least, mistakenFor, isAwaited, keys } of references)
      if (target.name !== '')
        all.push({ from, target: scoped(target), path, without, evidence, mistakenFor, isAwaited, keys });
  };
  for (const from of model.running) for (const reference of podReferences(from)) all.push(reference);
  for (const from of routesOf(model)) add(from, backendsOf(from));
  for (const from of model.withTrait('scales')) add(from, [from.traits.scales?.(from.root) as KindReference]);
  for (const from of model.running) add(from, looseReferences(from));
  for (const from of model.withTrait('references')) add(from, from.traits.references?.(from.root));
  for (const from of model.withTrait('needs'))
    if (!from.isExternal) add(from, from.traits.needs?.(from.root, surroundingsOf(model)), 'neighbours');
  return all;
});

/** A binding to an account that is gone harms nothing. */
export function isGrant({ from, target }: Pick<Reference, 'from' | 'target'>): boolean {
  return target.kind === 'ServiceAccount' && !(from instanceof Workload);
}

const isClusterScoped = memoize((group) => memoize((kind) => isNamespaced(`${group}/v1`, kind) === false));

/** Leaves out the namespace of a target that is cluster-scoped. */
export function scoped(target: ObjectRef): ObjectRef {
  return isClusterScoped(target.group)(target.kind) ? { ...target, namespace: undefined } : target;
}

const looseReferences = oncePer((from: Workload) =>
  pullSecretsAndClasses(from).concat(servicesNamedBy(from)),
);

/** These usually live outside Git, and a pod may well start without them. */
function pullSecretsAndClasses(from: Workload): readonly KindReference[] {
  const { pod, object, namespace } = from;
  if (!pod.spec.imagePullSecrets && volumeClaimTemplatesOf(object).length === 0) return [];
  return [
    ...(pod.spec.imagePullSecrets ?? []).map(({ name = '' }, index) => ({
      target: { group: '', kind: 'Secret', namespace, name },
      path: [...pod.path, 'spec', 'imagePullSecrets', index, 'name'],
      without: 'its private images cannot be pulled',
      evidence: 'similar' as const,
    })),
    ...from.root
      .each('spec.volumeClaimTemplates')
      .map((claim) =>
        refersTo(claim.at('spec.storageClassName'), { group: 'storage.k8s.io', kind: 'StorageClass' }),
      ),
  ];
}

/** The Services that a workload's containers name by their cluster DNS name. */
function servicesNamedBy(from: Workload): KindReference[] {
  return settingsOf(from.pod, (text) => text.includes('.svc'))
    .filter(({ variable, text, flag = '' }) => !NOT_CALLED.test(variable ?? `${flag} ${text}`))
    .flatMap(({ text, path }) =>
      [...text.matchAll(SERVICE_NAME)].map(([, name = '', namespace]) => ({
        target: { group: '', kind: 'Service', namespace, name },
        path,
        without: UNRESOLVED,
        evidence: 'neighbours',
      })),
    );
}

/** The objects that a workload's pods name. */
export const podReferences = oncePer((from: Workload): readonly Reference[] => {
  const references: Reference[] = [];
  for (const { kind, name, ...use } of usesInSpec(from).concat(usesInEnv(from), usesInVolumes(from))) {
    if (!name) continue;
    const group = CLUSTER_SCOPED_GROUPS[kind];
    const target = group ? { group, kind, name } : { group: '', kind, namespace: from.namespace, name };
    references.push({ from, target, without: WITHOUT[kind], ...use });
  }
  return references;
});

function usesInSpec({ pod }: Workload): Use[] {
  const { serviceAccountName, serviceAccount, priorityClassName, runtimeClassName } = pod.spec;
  if (!serviceAccountName && !serviceAccount && !priorityClassName && !runtimeClassName) return [];
  const account = serviceAccountName ? 'serviceAccountName' : 'serviceAccount';
  const uses: Use[] = [];
  for (const [kind, field] of [
    ['ServiceAccount', account],
    ['PriorityClass', 'priorityClassName'],
    ['RuntimeClass', 'runtimeClassName'],
  ] as const) {
    if (pod.spec[field]) uses.push({ kind, name: pod.spec[field], path: [...pod.path, 'spec', field] });
  }
  return uses;
}

function usesInEnv({ pod }: Workload): Use[] {
  const uses: Use[] = [];
  for (const { container, path } of containersOf(pod)) {
    container.env?.forEach(({ valueFrom }, index) => {
      if (!valueFrom) return;
      const at = [...path, 'env', index, 'valueFrom'];
      uses.push(
        ...dataUse('ConfigMap', valueFrom, at, 'configMapKeyRef'),
        ...dataUse('Secret', valueFrom, at, 'secretKeyRef'),
      );
    });
    container.envFrom?.forEach((source, index) => {
      const at = [...path, 'envFrom', index];
      uses.push(
        ...dataUse('ConfigMap', source, at, 'configMapRef'),
        ...dataUse('Secret', source, at, 'secretRef'),
      );
    });
  }
  return uses;
}

function usesInVolumes({ pod, object }: Workload): Use[] {
  const { volumes = [] } = pod.spec;
  if (volumes.length === 0) return [];
  const mounted = new Set(
    containersOf(pod).flatMap(({ container }) => container.volumeMounts?.map(({ name }) => name) ?? []),
  );
  const templated = volumeClaimTemplatesOf(object).map((claim) => claim.metadata?.name);
  return volumes.flatMap((volume, index): Use[] => {
    // A StatefulSet's claim template takes the place of a volume of its name.
    if (templated.includes(volume.name)) return [];
    const at = [...pod.path, 'spec', 'volumes', index];
    if (volume.persistentVolumeClaim) {
      const path = [...at, 'persistentVolumeClaim', 'claimName'];
      return [{ kind: 'PersistentVolumeClaim', name: volume.persistentVolumeClaim.claimName, path }];
    }
    const usesIn = (holder: { configMap?: DataSelector; secret?: DataSelector }, path: Path): Use[] => [
      ...dataUse('ConfigMap', holder, path, 'configMap'),
      ...dataUse('Secret', holder, path, 'secret'),
    ];
    const projected = volume.projected?.sources ?? [];
    const uses = usesIn(volume, at).concat(
      projected.flatMap((source, position) => usesIn(source, [...at, 'projected', 'sources', position])),
    );
    // The kubelet sets up only the volumes that a container mounts.
    return mounted.has(volume.name) ? uses : uses.map((use) => ({ ...use, isOptional: true }));
  });
}

/** The fields by which a pod names a ConfigMap or Secret, and its one `key` or its `items`. */
type DataSelector = Typed<k8s.SecretKeySelector & k8s.SecretVolumeSource>;

function dataUse<Key extends string>(
  kind: string,
  holder: { readonly [_ in NoInfer<Key>]?: DataSelector },
  at: Path,
  field: Key,
): Use[] {
  const use = holder[field];
  if (!use) return [];
  const nameField = use.secretName === undefined ? 'name' : 'secretName';
  const keyIn = ({ key }: Pick<DataSelector, 'key'>, ...path: Path): NonNullable<Reference['keys']> =>
    key ? [{ key, path: [...at, field, ...path, 'key'] }] : [];
  return [
    {
      kind,
      name: use[nameField],
      path: [...at, field, nameField],
      keys: [...keyIn(use), ...(use.items ?? []).flatMap((item, index) => keyIn(item, 'items', index))],
      isOptional: use.optional === true,
    },
  ];
}

export function writtenKeys({ data, stringData, binaryData }: KubeObject): ReadonlySet<string> {
  return new Set([data, stringData, binaryData].flatMap((map) => Object.keys(mapOf(map))));
}

/** Labels and annotations that ask a controller to add keys. */
export const FILLED_LATER = /inject|autogenerate|replicate-from|reflects/;

/** The keys of a ConfigMap or Secret. `known` is absent if it may have others than those that are written. */
export const keysOf = oncePer(
  ({ object, isExternal }: SourcedObject): { readonly known?: ReadonlySet<string> } => {
    const keys = writtenKeys(object);
    const marks = Object.keys({ ...object.metadata.labels, ...object.metadata.annotations });
    // An empty Secret is a place for a controller to write to, and some controllers add to what is marked for them.
    const isFilledLater =
      object.type === 'kubernetes.io/service-account-token' ||
      marks.some((mark) => FILLED_LATER.test(mark)) ||
      (keys.size === 0 && (isExternal || object.kind === 'Secret'));
    return isFilledLater ? {} : { known: keys };
  },
);

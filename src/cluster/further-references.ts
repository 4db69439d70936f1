import { getIn } from '../values/json';
import { mapOf, mapsOf, textOf } from '../values/loose';
import type { ObjectRef } from '../values/object';
import type { ClusterModel } from './model';
import type { SourcedObject } from './objects';
import type { Reference } from './references';
import { GATEWAY_GROUP, ingressesOf } from './routes';

const RBAC = 'rbac.authorization.k8s.io';

/**
 * Uses of objects that usually live outside Git: pull secrets, certificates, roles and classes. That one is missing
 * says nothing, so `referencesIn` leaves them out, but one that Git had and deletes is really gone.
 */
export function furtherReferencesIn(model: ClusterModel): Pick<Reference, 'from' | 'target'>[] {
  const found: Pick<Reference, 'from' | 'target'>[] = [];
  const add = (from: SourcedObject, target: Omit<ObjectRef, 'name'>, name: unknown): void => {
    if (typeof name === 'string') found.push({ from, target: { ...target, name } });
  };
  const addSecret = (
    from: SourcedObject,
    name: unknown,
    namespace: string | undefined = from.namespace,
  ): void => add(from, { group: '', kind: 'Secret', namespace }, name);

  for (const workload of model.running) {
    for (const { name } of mapsOf(workload.pod.spec.imagePullSecrets)) addSecret(workload, name);
    for (const { spec } of mapsOf(getIn(workload.object, ['spec', 'volumeClaimTemplates'])))
      add(workload, { group: 'storage.k8s.io', kind: 'StorageClass' }, mapOf(spec).storageClassName);
  }
  for (const account of model.ofKind('', 'ServiceAccount'))
    for (const { name } of mapsOf(account.object.imagePullSecrets)) addSecret(account, name);
  for (const ingress of ingressesOf(model)) {
    const { tls, ingressClassName } = mapOf(ingress.object.spec);
    for (const { secretName } of mapsOf(tls)) addSecret(ingress, secretName);
    add(ingress, { group: 'networking.k8s.io', kind: 'IngressClass' }, ingressClassName);
  }
  for (const gateway of model.ofKind(GATEWAY_GROUP, 'Gateway')) {
    const listeners = mapsOf(mapOf(gateway.object.spec).listeners);
    for (const { name, namespace } of listeners.flatMap(({ tls }) => mapsOf(mapOf(tls).certificateRefs)))
      addSecret(gateway, name, textOf(namespace));
  }
  for (const binding of [...model.ofKind(RBAC, 'RoleBinding'), ...model.ofKind(RBAC, 'ClusterRoleBinding')]) {
    const { kind, name } = mapOf(binding.object.roleRef);
    add(
      binding,
      { group: RBAC, kind: String(kind), namespace: kind === 'Role' ? binding.namespace : undefined },
      name,
    );
  }
  return found;
}

/** Whether a well-known operator is told to make a Secret of this name. */
export function isSecretMadeByOperator(model: ClusterModel, { kind, namespace, name }: ObjectRef): boolean {
  const makes = (group: string, maker: string, ...path: string[]): boolean =>
    model
      .inNamespace(group, maker, namespace)
      .some(({ object }) => (getIn(object, path) ?? object.metadata.name) === name);
  return (
    kind === 'Secret' &&
    (makes('external-secrets.io', 'ExternalSecret', 'spec', 'target', 'name') ||
      makes('bitnami.com', 'SealedSecret', 'metadata', 'name') ||
      makes('cert-manager.io', 'Certificate', 'spec', 'secretName'))
  );
}

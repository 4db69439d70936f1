/** What is on a cluster without being among its objects: Kubernetes' own, and what controllers and operators make. */
import { isBuiltInKind } from '../kubernetes/kinds';
import { workloadKindOf } from '../kubernetes/workload-kinds';
import { groupBy } from '../values/group';
import { getIn } from '../values/json';
import { mapOf, mapsOf } from '../values/loose';
import { groupOf, type ObjectRef } from '../values/object';
import { oncePer } from '../values/once';
import type { ClusterModel } from './model';
import type { SourcedObject } from './objects';

const BUILT_IN: Readonly<Record<string, readonly string[]>> = {
  ServiceAccount: ['default'],
  ConfigMap: ['kube-root-ca.crt'],
  PriorityClass: ['system-cluster-critical', 'system-node-critical'],
  Namespace: ['default', 'kube-system', 'kube-public', 'kube-node-lease'],
};

/** Widely used custom resources that only configure something, by group or as `group/Kind`. */
const MAKES_NO_PODS =
  /^(([\w.]+\.)?(istio\.io|cert-manager\.io|traefik\.io|cilium\.io|gke\.io|google(apis)?\.com|k8s\.aws|external-secrets\.io|bitnami\.com|kyverno\.io)\/\w+|autoscaling\.k8s\.io\/\w+|secrets-store\.csi\.x-k8s\.io\/\w+|keda\.sh\/(ScaledObject|TriggerAuthentication)|monitoring\.coreos\.com\/(\w+Monitor|PrometheusRule|Probe|\w+Config)|gateway\.networking\.k8s\.io\/(\w+Route|ReferenceGrant|\w+Policy))$/;

/** Whether the cluster has an object that nobody writes: a built-in one, or a claim of a StatefulSet. */
export function isImplied(model: ClusterModel, { kind, namespace, name }: ObjectRef): boolean {
  if (kind === 'PersistentVolumeClaim')
    return claimStems(model).has(`${namespace}/${name.replace(/-\d+$/, '')}`);
  if (kind === 'Service') return namespace === 'default' && name === 'kubernetes';
  return Object.hasOwn(BUILT_IN, kind) && BUILT_IN[kind]?.includes(name) === true;
}

/** The objects in a namespace whose pods Berth cannot see: an operator's, and external workloads with no template. */
export function unseenPodOwners(
  model: ClusterModel,
  namespace: string | undefined,
): readonly SourcedObject[] {
  return unseenOwnersByNamespace(model).get(namespace ?? '') ?? [];
}

/** Operators name what they make after the custom resource, as `db-rw` for `db` and `prometheus-operated`. */
export function mayBeMadeByOperator(model: ClusterModel, { namespace, name }: ObjectRef): boolean {
  return unseenPodOwners(model, namespace).some(
    (owner) =>
      !workloadKindOf(owner.object) &&
      [owner.name, owner.object.kind.toLowerCase()].some((word) => name.includes(word)),
  );
}

const unseenOwnersByNamespace = oncePer((model: ClusterModel) => {
  const isUnseen = ({ object, groupKind, namespace, name, isExternal }: SourcedObject): boolean => {
    if (!workloadKindOf(object)) return !isBuiltInKind(object) && !MAKES_NO_PODS.test(groupKind);
    if (!isExternal) return false;
    const workload = model.findWorkload({
      group: groupOf(object.apiVersion),
      kind: object.kind,
      namespace,
      name,
    });
    return Object.keys(workload?.pod.labels ?? {}).length === 0;
  };
  return groupBy(model.objects.filter(isUnseen), ({ namespace }) => namespace ?? '');
});

/** A StatefulSet's claims are named `<template>-<set>-<ordinal>`. */
const claimStems = oncePer(
  (model: ClusterModel) =>
    new Set(
      model
        .ofKind('apps', 'StatefulSet')
        .flatMap(({ object, namespace, name }) =>
          mapsOf(getIn(object, ['spec', 'volumeClaimTemplates'])).map(
            ({ metadata }) => `${namespace}/${String(mapOf(metadata).name)}-${name}`,
          ),
        ),
    ),
);

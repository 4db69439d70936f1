/** The requests that a sync, and then the controllers, send to the API server. */
import type { Path } from '../../base/diagnostics/location';
import { getIn, type JsonObject, type StringMap } from '../../base/values/json';
import { mapAt, mapOf, mapsOf, textAt } from '../../base/values/loose';
import { groupKindOf, type KubeObject } from '../../base/values/object';
import { oncePer } from '../../base/values/once';
import { isBuiltInNamespaced, pluralOf } from '../../kubernetes/kinds';
import { matches, type AdmissionRequest } from '../../kubernetes/policies/matching';
import { admittedPodSpec } from '../snapshot/admitted-pod';
import { definitionsOf } from '../snapshot/definitions';
import type { Snapshot } from '../snapshot/snapshot';
import type { Workload } from '../snapshot/workload';
import { claimTemplatesOf, volumeClaimTemplatesOf } from '../snapshot/claim-templates';
import type { PodSpec } from '../snapshot/typed';

export const ADMISSION_GROUP = 'admissionregistration.k8s.io';

const TOKEN_VOLUME = {
  name: 'kube-api-access-',
  projected: { sources: [{ serviceAccountToken: { path: 'token', expirationSeconds: 3607 } }] },
};
const TOKEN_MOUNT = {
  name: TOKEN_VOLUME.name,
  mountPath: '/var/run/secrets/kubernetes.io/serviceaccount',
  readOnly: true,
};
const ADDED_TOLERATIONS = ['not-ready', 'unreachable'].map((taint) => ({
  key: `node.kubernetes.io/${taint}`,
  operator: 'Exists',
  effect: 'NoExecute',
  tolerationSeconds: 300,
}));

export function requestFor(
  model: Snapshot,
  object: KubeObject,
  operation: AdmissionRequest['operation'] = 'CREATE',
): AdmissionRequest {
  const definition = definitionsOf(model).get(groupKindOf(object))?.object;
  const { namespace: name } = object.metadata;
  const scope = textAt(definition, 'spec', 'scope');
  return {
    operation,
    object,
    definition,
    resource: textAt(definition, 'spec', 'names', 'plural') ?? pluralOf(object.kind),
    isNamespaced:
      isBuiltInNamespaced(object.apiVersion, object.kind) ??
      (scope ? scope !== 'Cluster' : name !== undefined),
    namespace: name === undefined ? undefined : model.find({ group: '', kind: 'Namespace', name }),
  };
}

/** What a controller makes from one of a workload's templates. */
export interface MadeObjects {
  readonly noun: 'pods' | 'claims' | 'Jobs';
  readonly path: Path;
  readonly requests: readonly AdmissionRequest[];
}

export function madeBy(model: Snapshot, workload: Workload): MadeObjects[] {
  const { object, name, namespace, groupKind } = workload;
  const from = (path: Path, apiVersion: string, kind: string, added?: JsonObject): AdmissionRequest[] => {
    const { metadata, spec } = mapAt(object, ...path);
    const labels = { ...mapAt(metadata, 'labels'), ...added } as StringMap;
    const made = { apiVersion, kind, metadata: { ...mapOf(metadata), labels, name, namespace }, spec };
    return [{ ...requestFor(model, made), isMade: true }];
  };
  const claims = claimTemplatesOf(workload).map(({ path }): MadeObjects => {
    // A StatefulSet gives its claims the labels of its selector.
    const added = path.includes('ephemeral') ? {} : mapAt(object, 'spec', 'selector', 'matchLabels');
    return { noun: 'claims', path, requests: from(path, 'v1', 'PersistentVolumeClaim', added) };
  });
  const pods: MadeObjects = {
    noun: 'pods',
    path: workload.pod.path,
    requests: podRequestsFor(model, workload),
  };
  if (groupKind !== 'batch/CronJob') return [pods, ...claims];
  const path = ['spec', 'jobTemplate'];
  return [pods, ...claims, { noun: 'Jobs', path, requests: from(path, 'batch/v1', 'Job') }];
}

/**
 * A workload's pod, without and with the token and tolerations that the server usually adds. Whether it does depends on
 * more than Git shows, so a verdict counts only if it holds for both.
 */
function podRequestsFor(model: Snapshot, workload: Workload): AdmissionRequest[] {
  const isMade = workload.groupKind !== '/Pod';
  const metadata = {
    ...mapAt(workload.object, ...workload.pod.path, 'metadata'),
    name: workload.name,
    namespace: workload.namespace,
  };
  const admitted = admittedPodSpec(model, workload);
  const claims = volumeClaimTemplatesOf(workload.object).map((claim) => {
    const name = claim.metadata?.name;
    return { name, persistentVolumeClaim: { claimName: `${name}-${workload.name}-0` } };
  });
  const plain = {
    ...admitted,
    nodeSelector: model.nodeSelectorOf(workload),
    volumes: [...(admitted.volumes ?? []), ...claims],
  };
  return [plain, withAdditions(plain)].map((spec) => ({
    ...requestFor(model, { apiVersion: 'v1', kind: 'Pod', metadata, spec }),
    isMade,
  }));
}

function withAdditions(spec: PodSpec): PodSpec {
  const tolerations = [...(spec.tolerations ?? []), ...ADDED_TOLERATIONS];
  if (spec.automountServiceAccountToken === false) return { ...spec, tolerations };
  const [containers, initContainers] = [spec.containers, spec.initContainers].map((list = []) =>
    list.map((each) => ({ ...each, volumeMounts: [...(each.volumeMounts ?? []), TOKEN_MOUNT] })),
  );
  const volumes = [...(spec.volumes ?? []), TOKEN_VOLUME];
  return { ...spec, tolerations, volumes, containers, initContainers };
}

/** Whether a mutating webhook or policy among the objects may change the object before it is validated. */
export function mayBeMutated(model: Snapshot, request: AdmissionRequest): boolean {
  const kinds = mutatedKindsOf(model);
  return (
    kinds.has('*') ||
    kinds.has(request.object.kind) ||
    mutatorsOf(model).some((match) => matches(match, request) !== false)
  );
}

const mutatedKindsOf = oncePer(
  (model: Snapshot) =>
    new Set(model.withTrait('mutates').flatMap(({ traits, root }) => traits.mutates?.(root) ?? [])),
);

const mutatorsOf = oncePer((model: Snapshot): readonly JsonObject[] =>
  [
    ...model
      .ofKind(ADMISSION_GROUP, 'MutatingWebhookConfiguration')
      .flatMap(({ object }) =>
        mapsOf(object.webhooks).map((webhook) => ({ ...webhook, resourceRules: webhook.rules })),
      ),
    ...model
      .ofKind(ADMISSION_GROUP, 'MutatingAdmissionPolicy')
      .map(({ object }) => mapAt(object, 'spec', 'matchConstraints')),
  ].filter((match) => getIn(match, ['resourceRules', 0])),
);

import { own, type JsonObject } from '../../values/json';
import { groupKindOf, type KubeObject } from '../../values/object';
import { nonEmpty, filterKeys, listAt, mapAt } from '../../values/maps';
import { autoscalerFields } from './autoscaler';
import { ingressField, serviceFields } from './network-fields';
import { NAME_LABEL } from '../../schemas/derived';
import { podFields, type PodOptions } from './pod-fields';
import { isScaler } from './replicas';

/** A first try at a Resource. Whatever it gets wrong, patches put right. */
export interface Proposal {
  readonly fields: JsonObject;
  /** The input's objects that the fields stand for. The others go to `objects`. */
  readonly made: readonly KubeObject[];
}

interface ProposalOptions extends PodOptions {
  /** The fields stand for the Deployment alone. */
  readonly alone: boolean;
}

export function propose(
  deployment: KubeObject,
  others: readonly KubeObject[],
  options: ProposalOptions,
): Proposal {
  const { name, annotations } = deployment.metadata;
  const pick = (type: string, fits: (spec: JsonObject) => boolean): KubeObject | undefined => {
    const fitting = others.filter(
      (other) => !options.alone && groupKindOf(other) === type && fits(mapAt(other, 'spec')),
    );
    return fitting.find((other) => other.metadata.name === name) ?? fitting[0];
  };

  const pod = podFields(deployment, options);
  const ports = listAt(pod, 'ports');
  const service = pick(
    '/Service',
    (spec) => ports.length > 0 && spec.type !== 'ExternalName' && 'ports' in spec,
  );
  const network = service ? serviceFields(service, ports) : { service: ports.length > 0 ? false : undefined };
  const ingress = pick('networking.k8s.io/Ingress', () => service !== undefined);
  const route = ingress && ingressField(ingress, name, listAt(network, 'ports'));
  const budget = pick(
    'policy/PodDisruptionBudget',
    (spec) => (spec.minAvailable ?? spec.maxUnavailable) != null,
  );
  const autoscaler = pick(
    'autoscaling/HorizontalPodAutoscaler',
    (spec) => 'metrics' in spec && Number(spec.maxReplicas) > Number(spec.minReplicas ?? 1),
  );
  const { minAvailable, maxUnavailable, unhealthyPodEvictionPolicy } = mapAt(budget, 'spec');
  const made = [deployment, service, route && ingress, autoscaler, budget].filter(
    (each) => each !== undefined,
  );

  const hosting = nonEmpty({
    ...mapAt(pod, 'hosting'),
    ...(autoscaler ? autoscalerFields(autoscaler) : replicaFields(deployment, others.find(isScaler))),
    ...strategyFields(mapAt(deployment, 'spec', 'strategy')),
    pdb: nonEmpty({ minAvailable, maxUnavailable, unhealthyPodEvictionPolicy }),
  });
  const labels = sharedLabels(deployment, made);
  return { made, fields: nonEmpty({ ...pod, ...network, ingress: route, hosting, labels, annotations }) };
}

/** Beside a scaler that stays in `objects`, the counts only inform the checks. */
function replicaFields(deployment: KubeObject, scaler: KubeObject | undefined): JsonObject {
  if (!scaler) {
    const { replicas } = mapAt(deployment, 'spec');
    return { minReplicas: replicas === 1 ? undefined : replicas };
  }
  const spec = mapAt(scaler, 'spec');
  return {
    autoscaler: 'external',
    minReplicas: spec.minReplicas ?? spec.minReplicaCount,
    maxReplicas: spec.maxReplicas ?? spec.maxReplicaCount,
  };
}

function strategyFields(strategy: JsonObject): JsonObject {
  if (strategy.type === 'Recreate') return { deployStrategy: 'Recreate' };
  return filterKeys(mapAt(strategy, 'rollingUpdate'), (_, value) => value !== '25%');
}

/** `labels` go on every object that is made, so only those that all of them have. */
function sharedLabels({ metadata }: KubeObject, made: readonly KubeObject[]): JsonObject {
  return filterKeys(metadata.labels ?? {}, (key, value) => {
    if (key === NAME_LABEL && value === metadata.name) return false;
    return made.every((object) => own(object.metadata.labels, key) === value);
  });
}

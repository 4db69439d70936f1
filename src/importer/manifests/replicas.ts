import { typeOf } from '../../diff/shapes';
import type { KubeObject } from '../../values/object';
import { mapAt } from '../values';
import type { Group } from './group';

export function isScaler(object: KubeObject): boolean {
  return ['autoscaling/HorizontalPodAutoscaler', 'keda.sh/ScaledObject'].includes(typeOf(object));
}

/**
 * Settles who owns a workload's count. Without a scaler Berth writes it, 1 by default. With one, a count that
 * manifests set has to stay, because the server answers its removal by scaling to 1.
 */
export function settleReplicas(group: Group): Group {
  const { workload, others } = group;
  if (!workload) return group;
  const { object, live, applied } = workload;
  const spec = mapAt(object, 'spec');
  const withReplicas = (replicas: number | undefined): Group => ({
    ...group,
    workload: { ...workload, object: { ...object, spec: { ...spec, replicas } } },
  });
  if (!others.some((other) => isScaler(other.object))) {
    const isUnset = typeOf(object) === 'apps/Deployment' && spec.replicas === undefined;
    return isUnset ? { ...withReplicas(1), replicasAssumed: true } : group;
  }
  const isSetByScaler = live && mapAt(applied, 'spec').replicas === undefined;
  return isSetByScaler || spec.replicas === 1 ? withReplicas(undefined) : group;
}

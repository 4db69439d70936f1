import type { k8s } from 'cdk8s-plus-28';
import { replicaRange } from '../../schemas/hosting';
import type { KubeObject, ObjectMeta } from '../../values/object';
import type { HostingSpec } from './deployment';
import { typed } from './typed';

const DEFAULT_TARGET_PERCENT = 80;

/** Scales the Deployment of the same name. */
export function autoscaler(hosting: HostingSpec | undefined, metadata: ObjectMeta): KubeObject {
  const { min, max } = replicaRange(hosting);
  const target = {
    type: 'Utilization',
    averageUtilization: hosting?.targetCpuUtilization ?? DEFAULT_TARGET_PERCENT,
  };
  return {
    apiVersion: 'autoscaling/v2',
    kind: 'HorizontalPodAutoscaler',
    metadata,
    spec: typed<k8s.HorizontalPodAutoscalerSpecV2>({
      scaleTargetRef: { apiVersion: 'apps/v1', kind: 'Deployment', name: metadata.name },
      minReplicas: min,
      maxReplicas: max,
      metrics: [{ type: 'Resource', resource: { name: 'cpu', target } }],
    }),
  };
}

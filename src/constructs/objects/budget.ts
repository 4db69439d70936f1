import type { k8s } from 'cdk8s-plus-28';
import type { JsonObject } from '../../values/json';
import type { KubeObject, ObjectMeta } from '../../values/object';
import type { HostingSpec } from './deployment';
import { typed } from './typed';

export function budget(
  hosting: HostingSpec | undefined,
  metadata: ObjectMeta,
  selector: JsonObject,
): KubeObject {
  return {
    apiVersion: 'policy/v1',
    kind: 'PodDisruptionBudget',
    metadata,
    spec: typed<k8s.PodDisruptionBudgetSpec>({
      minAvailable: hosting?.pdb?.minAvailable ?? undefined,
      maxUnavailable: hosting?.pdb?.maxUnavailable ?? undefined,
      unhealthyPodEvictionPolicy: hosting?.pdb?.unhealthyPodEvictionPolicy ?? undefined,
      selector,
    }),
  };
}

import type { k8s } from 'cdk8s-plus-28';
import type { ResolvedResource } from '../../config/resolve/resolve';
import { selectorLabels } from '../../schemas/derived';
import { replicaRange } from '../../schemas/hosting';
import type { ResourceSpec } from '../../schemas/resource';
import type { JsonObject } from '../../values/json';
import type { KubeObject, ObjectMeta } from '../../values/object';
import { annotated } from './metadata';
import { podTemplate } from './pod-template';
import { typed } from './typed';

export type HostingSpec = NonNullable<ResourceSpec['hosting']>;

export function deployment(resource: ResolvedResource, metadata: ObjectMeta): KubeObject {
  const { name, spec } = resource;
  return {
    apiVersion: 'apps/v1',
    kind: 'Deployment',
    metadata: annotated(metadata, spec.annotations),
    spec: typed<k8s.DeploymentSpec>({
      replicas: fixedReplicas(spec.hosting),
      selector: { matchLabels: selectorLabels(name, spec) },
      strategy: strategy(spec.hosting),
      template: podTemplate(resource),
    }),
  };
}

/** Undefined under an autoscaler, whose count each apply would otherwise reset. */
export function fixedReplicas(hosting: HostingSpec | undefined): number | undefined {
  const { min, autoscaled, external } = replicaRange(hosting);
  return autoscaled || external ? undefined : min;
}

export function strategy(hosting: HostingSpec | undefined): JsonObject {
  if (hosting?.deployStrategy === 'Recreate') return { type: 'Recreate' };
  // Server-side apply can switch to Recreate later only if it owns both of these.
  const rollingUpdate = {
    maxSurge: hosting?.maxSurge ?? '25%',
    maxUnavailable: hosting?.maxUnavailable ?? '25%',
  };
  return { type: 'RollingUpdate', rollingUpdate };
}

import type { JsonObject } from '../values/json';
import { smallestDefaults, withDefaults } from './limit-ranges';
import type { ClusterModel } from './model';
import type { Workload } from './workload';

/**
 * The spec of a workload's pods as the API server stores it: a limit stands in for a missing request, and the
 * namespace's LimitRanges fill in the rest. Containers keep their index, so paths hold for the template too.
 */
export function admittedPodSpec(model: ClusterModel, workload: Workload): JsonObject {
  const limitRanges = model.inNamespace('', 'LimitRange', workload.namespace);
  return withDefaults(workload.pod.spec, smallestDefaults(limitRanges));
}

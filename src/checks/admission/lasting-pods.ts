import type { ClusterModel } from '../../cluster/model';
import type { Replicas } from '../../cluster/replicas';
import type { Workload } from '../../cluster/workload';
import { getIn } from '../../values/json';
import { mapOf } from '../../values/loose';

/** How many pods of a workload there are at all times, and how many there can be. A Job's do not last. */
export function lastingPodsOf(model: ClusterModel, workload: Workload): Replicas {
  const { replicas, kind, pod, object, isExternal, autoscaler } = workload;
  const isCountUnknown = isExternal && !autoscaler && getIn(object, ['spec', 'replicas']) == null;
  if (replicas) return isCountUnknown ? { min: 0, max: 0 } : replicas;
  if (kind.pods === 'per-node') return daemonPods(model, workload);
  if (kind.kind === 'Pod' && (pod.spec.restartPolicy ?? 'Always') === 'Always') return { min: 1, max: 1 };
  return { min: 0, max: 0 };
}

/** A pool's `nodes.max` is only the most nodes, so no more than one pod is certain. */
function daemonPods({ facts }: ClusterModel, workload: Workload): Replicas {
  const { nodeSelector, affinity, containers } = workload.pod.spec;
  const keys = Object.keys(mapOf(nodeSelector)).filter((key) => key !== 'kubernetes.io/os');
  const runsAnywhere = containers != null && keys.length === 0 && mapOf(affinity).nodeAffinity == null;
  const min = runsAnywhere && facts.nodePools.every(({ nodes }) => !nodes?.taints?.length) ? 1 : 0;
  return { min, max: min };
}

import type { ClusterModel } from '../../cluster/model';
import type { Replicas } from '../../cluster/replicas';
import type { Workload } from '../../cluster/workload';
import { lastingPods } from '../../scheduling/pool-usage';
import { sum } from '../../values/collections';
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
function daemonPods(model: ClusterModel, workload: Workload): Replicas {
  const { nodeSelector, affinity, containers } = workload.pod.spec;
  if (containers == null) return { min: 0, max: 0 };
  const { nodePools } = model.facts;
  const onPools = sum(nodePools, (pool) => lastingPods(model, workload, pool).max);
  const selectsAnyNode =
    Object.keys(mapOf(nodeSelector)).every((key) => key === 'kubernetes.io/os') &&
    mapOf(affinity).nodeAffinity == null;
  const min = selectsAnyNode && (nodePools.length === 0 || onPools > 0) ? 1 : 0;
  return { min, max: Math.max(min, onPools) };
}

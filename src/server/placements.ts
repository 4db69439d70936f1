import type { Budget } from '../cluster/budgets';
import type { ClusterModel } from '../cluster/model';
import type { Workload } from '../cluster/workload';
import type { ResolvedResource } from '../config/resolve/resolve';
import type { ClusterBuild } from '../constructs/manifest-file';
import { podRequests } from '../scheduling/requests';
import { replicaRange } from '../schemas/hosting';
import { getIn, type StringMap } from '../values/json';
import { mapOf, mapsOf, textOf } from '../values/loose';
import { formatQuantity } from '../values/quantity';
import type { Placement } from './types';

/** Each resource on a cluster. The figures are those of its final objects, which is what the checks see. */
export function placementsOn({ model, manifestFiles }: ClusterBuild): Map<ResolvedResource, Placement> {
  const workloads = new Map(
    model.workloads
      .filter(({ name, source }) => name === source.name)
      .map((each) => [each.resource?.slug, each]),
  );
  const budgets = new Map<string | undefined, Budget>();
  // A stopped workload's budget selects nothing that runs.
  for (const budget of model.budgets) budgets.set(budget.resource?.slug, budget);
  for (const budget of model.budgets) {
    for (const { resource } of budget.workloads) budgets.set(resource?.slug, budget);
  }

  const placements = new Map<ResolvedResource, Placement>();
  for (const { resource } of manifestFiles) {
    const workload = resource && workloads.get(resource.slug);
    if (workload)
      placements.set(resource, placementOf(resource, workload, model, budgets.get(resource.slug)));
  }
  return placements;
}

function placementOf(
  { spec, layers, pool }: ResolvedResource,
  workload: Workload,
  model: ClusterModel,
  budget?: Budget,
): Placement {
  const { pod, object, resource, autoscaler, isStopped } = workload;
  const containers = mapsOf(pod.spec.containers);
  const main = containers.find(({ name }) => name === resource?.mainContainer) ?? containers[0];
  const written = replicaRange(spec.hosting);
  const { min, max } = workload.replicas ?? written;
  const requests = [...podRequests(pod.spec)].map(([name, amount]) => [name, formatQuantity(name, amount)]);
  return {
    cluster: model.facts.name,
    image: textOf(main?.image),
    hosting: spec.hosting ?? {},
    // A pool that the cluster lacks is still what the resource asks for.
    nodePool: model.poolOf(workload)?.name ?? (pool ? undefined : spec.hosting?.nodePool),
    nodeSelector: mapOf(pod.spec.nodeSelector) as StringMap,
    requests: Object.fromEntries(requests) as StringMap,
    replicas: {
      min,
      max,
      stopped: isStopped,
      autoscaled: autoscaler !== undefined && !isStopped,
      external: written.external,
    },
    strategy: getIn(object, ['spec', 'strategy', 'type']) === 'Recreate' ? 'Recreate' : 'Rolling',
    budget: budget?.value === undefined ? undefined : { field: budget.field, value: String(budget.value) },
    overrides: layers.flatMap((layer) => (layer.kind === 'override' && layer.key) || []),
  };
}

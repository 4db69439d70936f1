import { below } from '../../diagnostics/location';
import type { Shortage } from '../packing';
import { locationOfReplicas } from '../locations';
import { competitors, isAdmitted, packingOf, shortageAlone, type LoadedPool, type Tenant } from '../pools';
import type { Report, Rule } from '../view';
import { describeShortage, nameOf, onClusters, someOf } from '../wording';

const CODE = 'autoscaler-over-capacity';

export const autoscalerOverCapacity: Rule = ({ pools }, report) => {
  for (const pool of pools) if (pool.nodes < Infinity) checkPool(pool, report);
};

function checkPool(pool: LoadedPool, report: Report): void {
  const growing = pool.tenants.filter(
    (tenant) =>
      tenant.pods.max > tenant.pods.min &&
      !tenant.workload.manifestFile.allow.includes(CODE) &&
      isAdmitted(tenant) &&
      !shortageAlone(tenant, tenant.pods.min, pool.nodes),
  );
  if (growing.length === 0) return;
  const tenants = competitors(pool);
  const atMin = packingOf(tenants, pool.nodes, ({ pods }) => pods.min);
  // An overfull pool has its error, and would put every autoscaler on it over capacity too.
  const isOverfull = atMin.shortage() !== undefined;

  const fitting = new Set<Tenant>();
  for (const tenant of growing) {
    const { needs, pods, roomElsewhere } = tenant;
    const competes = roomElsewhere === 0 && !isOverfull;
    const alone = shortageAlone(tenant, pods.max, pool.nodes);
    const shortage =
      alone ?? (competes ? atMin.shortageWith({ needs, pods: pods.max - pods.min }) : undefined);
    if (shortage) reportOne(tenant, pool, shortage, !alone, report);
    else if (competes) fitting.add(tenant);
  }
  if (fitting.size < 2) return;

  const atMax = packingOf(tenants, pool.nodes, (tenant) => tenant.pods[fitting.has(tenant) ? 'max' : 'min']);
  const shortage = atMax.shortage();
  if (!shortage) return;
  const names = someOf([...fitting], ({ workload }) => nameOf(workload));
  report({
    code: CODE,
    location: below(pool.location, 'nodes', 'max'),
    message: onClusters(
      `${names} cannot all reach maxReplicas at once on ${describeShortage(shortage, pool)}`,
    ),
    hint: `Raise nodes.max or lower a maxReplicas. If one never peaks with the rest, give it allow: [${CODE}].`,
  });
}

function reportOne(
  tenant: Tenant,
  pool: LoadedPool,
  shortage: Shortage,
  isShared: boolean,
  report: Report,
): void {
  const { workload, pods } = tenant;
  const company = isShared ? ' beside the other pods' : '';
  report(
    {
      code: CODE,
      location: locationOfReplicas(workload, 'maxReplicas'),
      message: onClusters(
        `${nameOf(workload)} cannot grow to ${pods.max} replicas${company} on ${describeShortage(shortage, pool)}`,
      ),
      hint: "Lower maxReplicas, or raise the pool's nodes.max.",
    },
    workload,
  );
}

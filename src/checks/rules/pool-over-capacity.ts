import { below } from '../../diagnostics/location';
import { count } from '../../diagnostics/words';
import type { Shortage } from '../packing';
import { locationOfReplicas } from '../locations';
import { competitors, isAdmitted, packingOf, shortageAlone, type LoadedPool, type Tenant } from '../pools';
import type { Report, Rule } from '../view';
import { describeShortage, nameOf, onClusters, someOf } from '../wording';

export const poolOverCapacity: Rule = ({ pools }, report) => {
  for (const pool of pools) {
    if (pool.nodes === Infinity) continue;
    for (const tenant of pool.tenants) checkAlone(tenant, pool, report);
    checkTogether(pool, report);
  }
};

function checkAlone(tenant: Tenant, pool: LoadedPool, report: Report): void {
  const { workload, pods } = tenant;
  const shortage = isAdmitted(tenant) && shortageAlone(tenant, pods.min, pool.nodes);
  if (!shortage) return;
  report({
    code: 'pool-over-capacity',
    location: locationOfReplicas(workload, 'minReplicas'),
    message: onClusters(
      `${count(pods.min, 'replica')} of ${nameOf(workload)} cannot fit ${describeShortage(shortage, pool)}`,
    ),
    hint: "Run fewer or smaller replicas, choose another pool, or raise the pool's nodes.max.",
  });
}

function checkTogether(pool: LoadedPool, report: Report): void {
  const tenants = competitors(pool).filter(({ pods }) => pods.min > 0);
  const shortage = packingOf(tenants, pool.nodes, ({ pods }) => pods.min).shortage();
  if (!shortage) return;
  const names = someOf(largestFirst(tenants, shortage), ({ workload }) => nameOf(workload));
  report({
    code: 'pool-over-capacity',
    location: below(pool.location, 'nodes', 'max'),
    message: onClusters(`the replicas of ${names} together cannot fit ${describeShortage(shortage, pool)}`),
    hint: 'Raise nodes.max, or shrink or move a resource. "berth pools" shows what each one takes.',
  });
}

/** The tenants that use what is short. */
function largestFirst(tenants: readonly Tenant[], shortage: Shortage): readonly Tenant[] {
  if (!('need' in shortage)) return tenants;
  const use = ({ needs, pods }: Tenant): number =>
    Number(needs.find(({ name }) => name === shortage.need.name)?.amount ?? 0n) * pods.min;
  return tenants.filter((tenant) => use(tenant) > 0).sort((a, b) => use(b) - use(a));
}

import { count } from '../../diagnostics/words';
import { locationOfStrategy } from '../locations';
import { competitors, packingOf, shortageAlone } from '../pools';
import { rolloutOf } from '../rollout';
import type { Rule } from '../view';
import { describeShortage, nameOf, onClusters } from '../wording';

export const rolloutCannotSurge: Rule = ({ pools }, report) => {
  for (const pool of pools) {
    if (pool.nodes === Infinity || pool.nodes === 0) continue;
    const tenants = competitors(pool);
    const atMin = packingOf(tenants, pool.nodes, ({ pods }) => pods.min);
    if (atMin.shortage()) continue;

    for (const tenant of tenants) {
      const { workload, needs, pods } = tenant;
      const rollout = rolloutOf(workload);
      if (rollout?.unavailable !== 0) continue;
      const shortage =
        shortageAlone(tenant, rollout.replicas + 1, pool.nodes) ??
        atMin.shortageWith({ needs, pods: rollout.replicas + 1 - pods.min });
      if (!shortage) continue;
      report(
        {
          code: 'rollout-cannot-surge',
          location: locationOfStrategy(workload),
          message: onClusters(
            `a rollout of ${nameOf(workload)} would stall. With ${count(rollout.replicas, 'replica')} it must ` +
              `start a new pod before it stops one, and one more does not fit ${describeShortage(shortage, pool)}`,
          ),
          hint: workload.resource
            ? "Set hosting.maxUnavailable to 1 or hosting.deployStrategy to Recreate, or raise the pool's nodes.max."
            : "Set maxUnavailable to 1 or the strategy to Recreate, or raise the pool's nodes.max.",
        },
        workload,
      );
    }
  }
};

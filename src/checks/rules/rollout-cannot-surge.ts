import { rolloutOf } from '../../cluster/rollout';
import { count } from '../../diagnostics/words';
import { competitors, loadedPools, packingOf, shortageAlone } from '../../scheduling/pools';
import { defineRule } from '../rule';
import { describeShortage, nameOf, onClusters } from '../wording';

export default defineRule({
  code: 'rollout-cannot-surge',
  severity: 'warning',
  summary: 'A rolling update has no room for a new pod.',
  needs: ['node-pools'],
  check(model, report) {
    for (const pool of loadedPools(model)) {
      if (pool.nodes === Infinity || pool.nodes === 0) continue;
      const members = competitors(pool);
      const atMin = packingOf(members, pool.nodes, ({ pods }) => pods.min);
      if (atMin.shortage()) continue;

      for (const pinned of members) {
        const { workload, needs, pods } = pinned;
        const rollout = rolloutOf(workload);
        if (rollout?.unavailable !== 0) continue;
        const shortage =
          shortageAlone(pinned, rollout.replicas + 1, pool.nodes) ??
          atMin.shortageWith({ needs, pods: rollout.replicas + 1 - pods.min });
        if (!shortage) continue;
        report({
          about: workload,
          location: workload.locateStrategy(),
          message: onClusters(
            `a rollout of ${nameOf(workload)} would stall. With ${count(rollout.replicas, 'replica')} it must ` +
              `start a new pod before it stops one, and one more does not fit ${describeShortage(shortage, pool)}`,
          ),
          hint: workload.resource
            ? "Set hosting.maxUnavailable to 1 or hosting.deployStrategy to Recreate, or raise the pool's nodes.max."
            : "Set maxUnavailable to 1 or the strategy to Recreate, or raise the pool's nodes.max.",
        });
      }
    }
  },
});

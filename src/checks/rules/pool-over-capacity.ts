import { below } from '../../diagnostics/location';
import { count } from '../../diagnostics/words';
import type { Shortage } from '../../scheduling/packing';
import {
  competitors,
  isAdmitted,
  loadedPools,
  packingOf,
  shortageAlone,
  type LoadedPool,
  type PinnedWorkload,
} from '../../scheduling/pools';
import { defineRule, type Report } from '../rule';
import { describeShortage, nameOf, onClusters, someOf } from '../wording';

export default defineRule({
  code: 'pool-over-capacity',
  severity: 'error',
  summary: 'The pods of a node pool do not fit on its nodes.',
  mandatory: true,
  needs: ['node-pools'],
  check(model, report) {
    for (const pool of loadedPools(model)) {
      if (pool.nodes === Infinity) continue;
      for (const pinned of pool.members) checkAlone(pinned, pool, report);
      checkTogether(pool, report);
    }
  },
});

function checkAlone(pinned: PinnedWorkload, pool: LoadedPool, report: Report): void {
  const { workload, pods } = pinned;
  const shortage = isAdmitted(pinned) && shortageAlone(pinned, pods.min, pool.nodes);
  if (!shortage) return;
  report({
    location: workload.locateReplicas('min'),
    message: onClusters(
      `${count(pods.min, 'replica')} of ${nameOf(workload)} cannot fit ${describeShortage(shortage, pool)}`,
    ),
    hint: "Run fewer or smaller replicas, choose another pool, or raise the pool's nodes.max.",
  });
}

function checkTogether(pool: LoadedPool, report: Report): void {
  const members = competitors(pool).filter(({ pods }) => pods.min > 0);
  const shortage = packingOf(members, pool.nodes, ({ pods }) => pods.min).shortage();
  if (!shortage) return;
  const names = someOf(largestFirst(members, shortage), ({ workload }) => nameOf(workload));
  report({
    location: below(pool.location, 'nodes', 'max'),
    message: onClusters(`the replicas of ${names} together cannot fit ${describeShortage(shortage, pool)}`),
    hint: 'Raise nodes.max, or shrink or move a resource. "berth pools" shows what each one takes.',
  });
}

/** The workloads that use what is short. */
function largestFirst(members: readonly PinnedWorkload[], shortage: Shortage): readonly PinnedWorkload[] {
  if (!('need' in shortage)) return members;
  const use = ({ needs, pods }: PinnedWorkload): number =>
    Number(needs.find(({ name }) => name === shortage.need.name)?.amount ?? 0n) * pods.min;
  return members.filter((pinned) => use(pinned) > 0).sort((a, b) => use(b) - use(a));
}

import { below } from '../../diagnostics/location';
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

const CODE = 'autoscaler-over-capacity';

export default defineRule({
  code: CODE,
  severity: 'warning',
  summary: "An autoscaler's maximum does not fit on its node pool.",
  needs: ['node-pools'],
  check(model, report) {
    for (const pool of loadedPools(model)) if (pool.nodes < Infinity) checkPool(pool, report);
  },
});

function checkPool(pool: LoadedPool, report: Report): void {
  const growing = pool.members.filter(
    (pinned) =>
      pinned.pods.max > pinned.pods.min &&
      !pinned.workload.allow.includes(CODE) &&
      isAdmitted(pinned) &&
      !shortageAlone(pinned, pinned.pods.min, pool.nodes),
  );
  if (growing.length === 0) return;
  const members = competitors(pool);
  const atMin = packingOf(members, pool.nodes, ({ pods }) => pods.min);
  // An overfull pool has its error, and would put every autoscaler on it over capacity too.
  const isOverfull = atMin.shortage() !== undefined;

  const fitting = new Set<PinnedWorkload>();
  for (const pinned of growing) {
    const { needs, pods, roomElsewhere } = pinned;
    const competes = roomElsewhere === 0 && !isOverfull;
    const alone = shortageAlone(pinned, pods.max, pool.nodes);
    const shortage =
      alone ?? (competes ? atMin.shortageWith({ needs, pods: pods.max - pods.min }) : undefined);
    if (shortage) reportOne(pinned, pool, shortage, !alone, report);
    else if (competes) fitting.add(pinned);
  }
  if (fitting.size < 2) return;

  const atMax = packingOf(members, pool.nodes, (pinned) => pinned.pods[fitting.has(pinned) ? 'max' : 'min']);
  const shortage = atMax.shortage();
  if (!shortage) return;
  const names = someOf([...fitting], ({ workload }) => nameOf(workload));
  report({
    location: below(pool.location, 'nodes', 'max'),
    message: onClusters(
      `${names} cannot all reach maxReplicas at once on ${describeShortage(shortage, pool)}`,
    ),
    hint: `Raise nodes.max or lower a maxReplicas. If one never peaks with the rest, give it allow: [${CODE}].`,
  });
}

function reportOne(
  pinned: PinnedWorkload,
  pool: LoadedPool,
  shortage: Shortage,
  isShared: boolean,
  report: Report,
): void {
  const { workload, pods } = pinned;
  const company = isShared ? ' beside the other pods' : '';
  report({
    about: workload,
    location: workload.locateReplicas('max'),
    message: onClusters(
      `${nameOf(workload)} cannot grow to ${pods.max} replicas${company} on ${describeShortage(shortage, pool)}`,
    ),
    hint: "Lower maxReplicas, or raise the pool's nodes.max.",
  });
}

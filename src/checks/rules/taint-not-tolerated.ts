import { listOf, quote } from '../../diagnostics/words';
import { locationOfPool } from '../locations';
import type { Taint } from '../pools';
import type { Rule } from '../view';
import { nameOf, onClusters } from '../wording';

export const taintNotTolerated: Rule = ({ pools }, report) => {
  for (const { pool, tenants } of pools) {
    for (const { workload, untolerated, roomElsewhere } of tenants) {
      if (untolerated.length === 0 || roomElsewhere > 0) continue;
      const taints = `${untolerated.length === 1 ? 'taint' : 'taints'} ${listOf(untolerated.map(describeTaint))}`;
      const home = workload.resource?.pool
        ? "the pool's tolerations, or to pod.tolerations"
        : "the pod's tolerations";
      report({
        code: 'taint-not-tolerated',
        location: locationOfPool(workload),
        message: onClusters(
          `${nameOf(workload)} is pinned to pool ${quote(pool.name)} but does not tolerate its ${taints}, ` +
            'so its pods cannot run.',
        ),
        hint: `Add ${listOf(untolerated.map(tolerationFor))} to ${home}.`,
      });
    }
  }
};

function describeTaint({ key, value, effect }: Taint): string {
  return `${key}${value ? `=${value}` : ''}:${effect}`;
}

function tolerationFor({ key, value, effect }: Taint): string {
  return `{key: ${key}, ${value ? `value: ${quote(value)}` : 'operator: Exists'}, effect: ${effect}}`;
}

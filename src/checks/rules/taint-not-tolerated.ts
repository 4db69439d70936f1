import { listOf, quote } from '../../diagnostics/words';
import type { Taint } from '../../kubernetes/tolerations';
import { loadedPools } from '../../scheduling/pools';
import { defineRule } from '../rule';
import { nameOf, onClusters } from '../wording';

export default defineRule({
  code: 'taint-not-tolerated',
  severity: 'error',
  summary: 'A pod does not tolerate a taint of its node pool.',
  mandatory: true,
  needs: ['node-pools'],
  check(model, report) {
    for (const { pool, members } of loadedPools(model)) {
      for (const { workload, untolerated, roomElsewhere } of members) {
        if (untolerated.length === 0 || roomElsewhere > 0) continue;
        const taints = `${untolerated.length === 1 ? 'taint' : 'taints'} ${listOf(untolerated.map(describeTaint))}`;
        const home = workload.resource?.nodePool
          ? "the pool's tolerations, or to pod.tolerations"
          : "the pod's tolerations";
        report({
          location: workload.locateInPod('nodeSelector'),
          message: onClusters(
            `${nameOf(workload)} is pinned to pool ${quote(pool.name)} but does not tolerate its ${taints}, ` +
              'so its pods cannot run.',
          ),
          hint: `Add ${listOf(untolerated.map(tolerationFor))} to ${home}.`,
        });
      }
    }
  },
});

function describeTaint({ key, value, effect }: Taint): string {
  return `${key}${value ? `=${value}` : ''}:${effect}`;
}

function tolerationFor({ key, value, effect }: Taint): string {
  return `{key: ${key}, ${value ? `value: ${quote(value)}` : 'operator: Exists'}, effect: ${effect}}`;
}

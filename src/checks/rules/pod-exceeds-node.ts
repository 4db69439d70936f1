import type { Workload } from '../../cluster/workload';
import type { Path, SourceLocation } from '../../diagnostics/location';
import { quote } from '../../diagnostics/words';
import { containersOf } from '../../kubernetes/pod-template';
import type { Need } from '../../scheduling/needs';
import { exceedsNode, loadedPools } from '../../scheduling/pools';
import { containerRequests } from '../../scheduling/requests';
import { getIn } from '../../values/json';
import { formatQuantity } from '../../values/quantity';
import { defineRule } from '../rule';
import { nameOf, onClusters } from '../wording';

interface Request {
  readonly amount: bigint;
  readonly path: Path;
}

export default defineRule({
  code: 'pod-exceeds-node',
  severity: 'error',
  summary: 'A pod requests more than a node has.',
  mandatory: true,
  needs: ['node-pools'],
  check(model, report) {
    for (const { pool, members } of loadedPools(model)) {
      for (const { workload, needs } of members.filter(exceedsNode)) {
        for (const need of needs) {
          if (need.amount <= need.perNode) continue;
          const largest = largestRequest(workload, need.name);
          const wanted = `${formatQuantity(need.name, need.amount)} ${need.name}${howCounted(need, largest)}`;
          const offered = need.perNode === 0n ? 'none' : formatQuantity(need.name, need.perNode);
          report({
            location: locationOf(workload, need, largest),
            message: onClusters(
              `a pod of ${nameOf(workload)} requests ${wanted}, and a node of pool ${quote(pool.name)} has ${offered}.`,
            ),
            hint:
              need.perNode === 0n
                ? `Choose a pool that has ${need.name}. If this one does, add it to the pool's nodes.allocatable.`
                : 'Request less, or choose a pool with larger nodes.',
          });
        }
      }
    }
  },
});

function largestRequest(workload: Workload, name: string): Request | undefined {
  let largest: Request | undefined;
  for (const { container, path } of containersOf(workload.pod)) {
    const amount = containerRequests(container).get(name);
    if (amount === undefined || (largest && amount <= largest.amount)) continue;
    const side = getIn(container, ['resources', 'requests', name]) == null ? 'limits' : 'requests';
    largest = { amount, path: [...path, 'resources', side, name] };
  }
  return largest;
}

function howCounted(need: Need, largest: Request | undefined): string {
  if (largest?.amount !== need.amount) return largest ? ' in all' : '';
  return largest.path.at(-2) === 'limits' ? ' (a limit with no request counts as one)' : '';
}

function locationOf(workload: Workload, need: Need, largest: Request | undefined): SourceLocation {
  if (largest && need.perNode > 0n) return workload.locate(...largest.path);
  return workload.locateInPod('nodeSelector');
}

import type { Path, SourceLocation } from '../../diagnostics/location';
import { quote } from '../../diagnostics/words';
import { getIn } from '../../values/json';
import { formatQuantity } from '../../values/quantity';
import type { Need } from '../needs';
import { locationOfPool } from '../locations';
import type { Tenant } from '../pools';
import { containerRequests } from '../requests';
import type { Rule } from '../view';
import { nameOf, onClusters } from '../wording';
import { containersOf, type Workload } from '../workloads';

interface Request {
  readonly amount: bigint;
  readonly path: Path;
}

export const podExceedsNode: Rule = ({ pools }, report) => {
  for (const { pool, tenants } of pools) {
    for (const { workload, needs } of tenants.filter(exceedsNode)) {
      for (const need of needs) {
        if (need.amount <= need.perNode) continue;
        const largest = largestRequest(workload, need.name);
        const wanted = `${formatQuantity(need.name, need.amount)} ${need.name}${howCounted(need, largest)}`;
        const offered = need.perNode === 0n ? 'none' : formatQuantity(need.name, need.perNode);
        report({
          code: 'pod-exceeds-node',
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
};

export function exceedsNode({ needs, roomElsewhere }: Tenant): boolean {
  return roomElsewhere === 0 && needs.some((need) => need.amount > need.perNode);
}

function largestRequest(workload: Workload, name: string): Request | undefined {
  let largest: Request | undefined;
  for (const { container, path } of containersOf(workload)) {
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
  if (largest && need.perNode > 0n) return workload.manifestFile.locationOf(workload.object, largest.path);
  return locationOfPool(workload);
}

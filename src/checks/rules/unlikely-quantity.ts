import { quote } from '../../diagnostics/words';
import { quantityMillis } from '../../values/quantity';
import { mapOf } from '../fields';
import type { Rule } from '../view';
import { containersOf } from '../workloads';
import { exceedsNode } from './pod-exceeds-node';

interface Slip {
  readonly message: string;
  readonly hint: string;
}

/** Both bounds are far from any real size, so that only a wrong unit passes them. */
const FEWEST_BYTES = 100_000n;
const MOST_CORES = 1_000_000n;

const RESOURCES = ['cpu', 'memory'] as const;

export const unlikelyQuantity: Rule = ({ running, pools }, report) => {
  // A pod that exceeds its node has an error for the same mistake.
  const tooLarge = new Set(
    pools.flatMap(({ tenants }) => tenants.filter(exceedsNode).map(({ workload }) => workload)),
  );
  for (const workload of running) {
    for (const { container, path } of containersOf(workload)) {
      for (const side of ['requests', 'limits']) {
        const amounts = mapOf(mapOf(container.resources)[side]);
        for (const name of RESOURCES) {
          const slip = amounts[name] != null && slipIn(name, String(amounts[name]));
          if (!slip || (name === 'cpu' && tooLarge.has(workload))) continue;
          const location = workload.manifestFile.locationOf(workload.object, [
            ...path,
            'resources',
            side,
            name,
          ]);
          report({ code: 'unlikely-quantity', location, ...slip }, workload);
        }
      }
    }
  }
};

function slipIn(name: (typeof RESOURCES)[number], text: string): Slip | undefined {
  const manifestFiles = (quantityMillis(text) ?? 0n) / 1000n;
  if (name === 'cpu' && manifestFiles >= MOST_CORES) {
    return {
      message: `cpu ${quote(text)} is a million cores or more, which no node has.`,
      hint: 'Write cores, as 2, or millicores with a small m, as 500m.',
    };
  }
  if (name === 'memory' && manifestFiles !== 0n && manifestFiles < FEWEST_BYTES) {
    return {
      message: `memory ${quote(text)} is only ${manifestFiles} bytes.`,
      hint: 'Give it a unit such as Mi or Gi, as in 512Mi.',
    };
  }
  return undefined;
}

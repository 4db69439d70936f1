import { quote } from '../../diagnostics/words';
import { memoize } from '../../values/memo';
import { quantityMillis } from '../../values/quantity';
import { mapOf, mapsOf } from '../fields';
import type { Rule } from '../view';
import { exceedsNode } from './pod-exceeds-node';

interface Slip {
  readonly message: string;
  readonly hint: string;
}

/** Both bounds are far from any real size, so that only a wrong unit passes them. */
const FEWEST_BYTES = 100_000n;
const MOST_CORES = 1_000_000n;

const SLIPS = {
  cpu: memoize((text): Slip | null =>
    (quantityMillis(text) ?? 0n) < MOST_CORES * 1000n
      ? null
      : {
          message: `cpu ${quote(text)} is a million cores or more, which no node has.`,
          hint: 'Write cores, as 2, or millicores with a small m, as 500m.',
        },
  ),
  memory: memoize((text): Slip | null => {
    const bytes = (quantityMillis(text) ?? 0n) / 1000n;
    if (bytes === 0n || bytes >= FEWEST_BYTES) return null;
    return {
      message: `memory ${quote(text)} is only ${bytes} bytes.`,
      hint: 'Give it a unit such as Mi or Gi, as in 512Mi.',
    };
  }),
};

const RESOURCES = ['cpu', 'memory'] as const;

export const unlikelyQuantity: Rule = ({ running, pools }, report) => {
  // A pod that exceeds its node has an error for the same mistake.
  const tooLarge = new Set(
    pools.flatMap(({ tenants }) => tenants.filter(exceedsNode).map(({ workload }) => workload)),
  );
  for (const workload of running) {
    for (const list of ['initContainers', 'containers']) {
      mapsOf(workload.podSpec[list]).forEach(({ resources }, index) => {
        for (const side of ['requests', 'limits']) {
          const amounts = mapOf(mapOf(resources)[side]);
          for (const name of RESOURCES) {
            const slip = amounts[name] != null && SLIPS[name](String(amounts[name]));
            if (!slip || (name === 'cpu' && tooLarge.has(workload))) continue;
            const path = [...workload.templatePath, 'spec', list, index, 'resources', side, name];
            const place = workload.unit.placeOf(workload.object, path);
            report({ code: 'unlikely-quantity', place, ...slip }, workload);
          }
        }
      });
    }
  }
};

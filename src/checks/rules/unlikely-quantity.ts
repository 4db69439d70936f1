import { quote } from '../../diagnostics/words';
import { containersOf } from '../../kubernetes/pod-template';
import { faultsOf } from '../../scheduling/faults';
import { mapOf } from '../../values/loose';
import { quantityMillis } from '../../values/quantity';
import { defineRule } from '../rule';

interface Slip {
  readonly message: string;
  readonly hint: string;
}

/** Both bounds are far from any real size, so that only a wrong unit passes them. */
const FEWEST_BYTES = 100_000n;
const MOST_CORES = 1_000_000n;

const RESOURCES = ['cpu', 'memory'] as const;

export default defineRule({
  code: 'unlikely-quantity',
  severity: 'warning',
  summary: 'A request or limit seems to have the wrong unit.',
  check(model, report) {
    // A pod that exceeds its node has an error for the same mistake.
    const tooLarge = new Set(
      faultsOf(model).flatMap(({ code, about }) => (code === 'pod-exceeds-node' ? [about] : [])),
    );
    for (const workload of model.written) {
      for (const { container, path } of containersOf(workload.pod)) {
        for (const side of ['requests', 'limits']) {
          const amounts = mapOf(mapOf(container.resources)[side]);
          for (const name of RESOURCES) {
            const slip = amounts[name] != null && slipIn(name, String(amounts[name]));
            if (!slip || (name === 'cpu' && tooLarge.has(workload))) continue;
            const location = workload.locate(...path, 'resources', side, name);
            report({ about: workload, location, ...slip });
          }
        }
      }
    }
  },
});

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

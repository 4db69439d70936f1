import type { TypedPod } from '../../../snapshot/workload';
import type { Path } from '../../../../base/diagnostics/location';
import { quote } from '../../../../base/diagnostics/words';
import { faultsOf } from '../../../scheduling/faults';
import { oncePer } from '../../../../base/values/once';
import { quantityMillis } from '../../../../base/values/quantity';
import { defineRule } from '../../rule';
import { containersOf } from '../../../snapshot/typed';

interface Slip {
  readonly message: string;
  readonly hint: string;
  readonly severity?: 'error';
}

/** Both bounds are far from any real size, so that only a wrong unit passes them. */
const FEWEST_BYTES = 100_000n;
const MOST_CORES = 1_000_000n;

const RESOURCES = ['cpu', 'memory'] as const;
const SIDES = ['requests', 'limits'] as const;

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
      for (const { path, ...slip } of slipsIn(workload.pod)) {
        if (path.at(-1) === 'cpu' && tooLarge.has(workload)) continue;
        report({ about: workload, location: workload.locate(...path), ...slip });
      }
    }
  },
});

const slipsIn = oncePer((pod: TypedPod): readonly (Slip & { readonly path: Path })[] => {
  const slips: (Slip & { readonly path: Path })[] = [];
  for (const { container, path } of containersOf(pod)) {
    for (const side of SIDES) {
      const amounts = container.resources?.[side];
      for (const name of RESOURCES) {
        const slip = amounts?.[name] !== undefined && slipIn(name, String(amounts[name]));
        if (slip) slips.push({ ...slip, path: [...path, 'resources', side, name] });
      }
    }
  }
  return slips;
});

function slipIn(name: (typeof RESOURCES)[number], text: string): Slip | undefined {
  const units = (quantityMillis(text) ?? 0n) / 1000n;
  if (name === 'cpu' && units >= MOST_CORES) {
    return {
      message: `cpu ${quote(text)} is a million cores or more, which no node has.`,
      hint: 'Write cores, as 2, or millicores with a small m, as 500m.',
    };
  }
  // In rendered manifests, `512m` has been rounded up to this, as the API server does.
  if (name === 'memory' && units === 1n)
    return {
      severity: 'error',
      message: 'This is only 1 byte of memory.',
      hint: 'Write it as 512Mi. A small m means thousandths.',
    };
  if (name === 'memory' && units !== 0n && units < FEWEST_BYTES) {
    return {
      message: `memory ${quote(text)} is only ${units} bytes.`,
      hint: 'Give it a unit such as Mi or Gi, as in 512Mi.',
    };
  }
  return undefined;
}

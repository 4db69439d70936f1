import type { Path } from '../diagnostics/location';
import type { Json } from './json';

export interface TextScan {
  /** About the size of the value as JSON. */
  readonly bytes: number;
  /** The strings, keys included, that passed the test. */
  readonly found: readonly FoundText[];
}

export interface FoundText {
  readonly path: Path;
  readonly text: string;
}

/** Shorter strings are all but always ASCII, and measuring each would double the cost of the walk. */
const SHORTEST_MEASURED = 100;
const BYTES_AROUND_A_VALUE = 3;

/** One walk over every string of a value. A path is built only for what is found. */
export function scanText(root: Json, test: (text: string) => boolean): TextScan {
  const scan: Scan = { bytes: 0, found: [], test };
  visit(root, scan);
  return scan;
}

interface Scan extends TextScan {
  bytes: number;
  readonly found: { path: (string | number)[]; text: string }[];
  readonly test: (text: string) => boolean;
}

function visit(value: Json | undefined, scan: Scan): void {
  if (typeof value === 'string') return visitText(value, scan);
  scan.bytes += BYTES_AROUND_A_VALUE;
  if (typeof value !== 'object' || value === null) return;
  if (Array.isArray(value)) {
    for (let index = 0; index < value.length; index++) {
      const first = scan.found.length;
      visit(value[index], scan);
      if (scan.found.length > first) fileUnder(index, scan, first);
    }
    return;
  }
  for (const key in value) {
    const first = scan.found.length;
    visitText(key, scan);
    visit(value[key], scan);
    if (scan.found.length > first) fileUnder(key, scan, first);
  }
}

function visitText(text: string, scan: Scan): void {
  scan.bytes +=
    BYTES_AROUND_A_VALUE + (text.length < SHORTEST_MEASURED ? text.length : Buffer.byteLength(text));
  if (scan.test(text)) scan.found.push({ path: [], text });
}

function fileUnder(step: string | number, { found }: Scan, first: number): void {
  for (const { path } of found.slice(first)) path.unshift(step);
}

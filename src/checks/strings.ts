import type { Path } from '../diagnostics/place';
import type { Json } from '../values/json';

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
  const found: { path: (string | number)[]; text: string }[] = [];
  let bytes = 0;
  const visit = (value: Json | undefined): void => {
    bytes += BYTES_AROUND_A_VALUE;
    if (typeof value === 'string') {
      bytes += value.length < SHORTEST_MEASURED ? value.length : Buffer.byteLength(value);
      if (test(value)) found.push({ path: [], text: value });
    } else if (Array.isArray(value)) {
      for (let index = 0; index < value.length; index++) visitEntry(index, value[index]);
    } else if (typeof value === 'object') {
      for (const key in value) if (value[key] !== undefined) visitEntry(key, value[key]);
    }
  };
  const visitEntry = (step: string | number, value: Json | undefined): void => {
    const first = found.length;
    if (typeof step === 'string') visit(step);
    visit(value);
    for (let index = first; index < found.length; index++) found[index]?.path.unshift(step);
  };
  visit(root);
  return { bytes, found };
}

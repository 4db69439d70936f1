import { quote } from './words';

const LONGEST_COMPARED = 128;

/** The candidate that `text` is most likely a slip for, if any is close. */
export function nearest(text: string, candidates: Iterable<string>): string | undefined {
  if (text.length > LONGEST_COMPARED) return undefined;
  const typed = text.toLowerCase();
  let best: string | undefined;
  let bestDistance = Math.min(3, Math.max(1, Math.floor(text.length / 3))) + 1;
  for (const candidate of candidates) {
    if (candidate === text || Math.abs(candidate.length - text.length) >= bestDistance) continue;
    const distance = editDistance(typed, candidate.toLowerCase());
    if (distance < bestDistance) [best, bestDistance] = [candidate, distance];
  }
  return best;
}

export function didYouMean(text: string, candidates: Iterable<string>): string | undefined {
  const match = nearest(text, candidates);
  return match === undefined ? undefined : `Did you mean ${quote(match)}?`;
}

/** Levenshtein distance in which swapping two neighbours is one edit. */
function editDistance(a: string, b: string): number {
  const cell = (row: readonly number[], index: number): number => row[index] ?? Infinity;
  let twoUp: number[] = [];
  let above = Array.from({ length: b.length + 1 }, (_, index) => index);
  for (let i = 1; i <= a.length; i++) {
    const row = [i];
    for (let j = 1; j <= b.length; j++) {
      const swapped = a[i - 1] === b[j - 2] && a[i - 2] === b[j - 1];
      row[j] = Math.min(
        cell(above, j) + 1,
        cell(row, j - 1) + 1,
        cell(above, j - 1) + (a[i - 1] === b[j - 1] ? 0 : 1),
        swapped ? cell(twoUp, j - 2) + 1 : Infinity,
      );
    }
    [twoUp, above] = [above, row];
  }
  return cell(above, b.length);
}

import type { Unit } from '../constructs/unit';
import type { Finding, Problem } from '../diagnostics/finding';
import { validateObject } from '../kubernetes/validate';
import { oncePer } from '../values/once';
import { secretProblems } from './rules/secret-in-git';
import { skipMarkerProblems } from './rules/skipped-by-argocd';

export interface UnitScan {
  readonly findings: readonly Finding[];
  /** The size of the unit's objects as JSON. */
  readonly bytes: number;
}

/** The rules that need one object and nothing else, and so give the same answer on every cluster. */
export const scanUnit = oncePer((unit: Unit): UnitScan => {
  const findings: Finding[] = [];
  let bytes = 0;
  for (const object of unit.objects) {
    const json = JSON.stringify(object);
    bytes += Buffer.byteLength(json);
    const problems: Problem[] = [
      ...validateObject(object),
      ...skipMarkerProblems(object, json),
      ...secretProblems(object, json),
    ];
    for (const { path, part, ...problem } of problems) {
      const place = unit.placeOf(object, path);
      findings.push({ ...problem, place: part ? { ...place, part } : place });
    }
  }
  return { findings, bytes };
});

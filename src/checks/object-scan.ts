import type { ManifestFile } from '../constructs/manifest-file';
import type { Finding } from '../diagnostics/finding';
import { validateObject } from '../kubernetes/validate';
import { oncePer } from '../values/once';
import { holdsCredential, secretProblems } from './rules/secret-in-git';
import { holdsSkipMarker, skipMarkerProblems } from './rules/skipped-by-argocd';
import { scanText } from './strings';

export interface UnitScan {
  readonly findings: readonly Finding[];
  /** About the size of the unit's objects as JSON. */
  readonly bytes: number;
}

const SHORTEST_SUSPECT = 10;

/** The rules that need one object and nothing else, and so give the same answer on every cluster. */
export const scanUnit = oncePer((manifestFile: ManifestFile): UnitScan => {
  const findings: Finding[] = [];
  let bytes = 0;
  for (const object of manifestFile.objects) {
    const scan = scanText(object, isSuspect);
    bytes += scan.bytes;
    const problems = validateObject(object).concat(
      skipMarkerProblems(scan.found),
      secretProblems(object, scan.found),
    );
    for (const { path, part, ...problem } of problems) {
      const location = manifestFile.locationOf(object, path);
      findings.push({ ...problem, location: part ? { ...location, part } : location });
    }
  }
  return { findings, bytes };
});

/** Both need a colon or a key's dashes, which few texts have. */
function isSuspect(text: string): boolean {
  return (
    text.length >= SHORTEST_SUSPECT &&
    /:|-----/.test(text) &&
    (holdsSkipMarker(text) || holdsCredential(text))
  );
}

import { atKey, below } from '../../diagnostics/location';
import { quote } from '../../diagnostics/words';
import { sum } from '../collections';
import { scanUnit } from '../object-scan';
import type { Rule } from '../view';

/** Argo CD refuses 10 MB of manifests, and syncs have been seen to fail near 3,000 objects. */
const MOST_BYTES = 8_000_000;
const MOST_OBJECTS = 2500;

export const applicationTooLarge: Rule = ({ build, inventory }, report) => {
  if (!build.cluster.gitops?.argocd) return;
  const bytes = sum(build.manifestFiles, (manifestFile) => scanUnit(manifestFile).bytes);
  const objects = inventory.items.length;
  if (bytes <= MOST_BYTES && objects <= MOST_OBJECTS) return;
  const size =
    bytes > MOST_BYTES
      ? `about ${(bytes / 1e6).toFixed(1)} MB of manifests, and by default Argo CD refuses more than 10 MB`
      : `${objects} objects, and Argo CD's syncs have been seen to fail near 3,000`;
  report({
    code: 'application-too-large',
    location: atKey(below(build.location, 'gitops', 'argocd')),
    message: `The Application of ${quote(build.cluster.name)} holds ${size}.`,
    hint:
      'Move large files out of ConfigMaps, or drop gitops.argocd and point an Application at each ' +
      "namespace's folder. If your Argo CD copes, add this code to the cluster's defaults.allow.",
  });
};

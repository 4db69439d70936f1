import type { ObjectSource } from '../../cluster/objects';
import { atKey } from '../../diagnostics/location';
import { quote } from '../../diagnostics/words';
import { sum } from '../../values/collections';
import { oncePer } from '../../values/once';
import { textOfObject } from '../object-text';
import { defineRule } from '../rule';

/** Argo CD refuses 10 MB of manifests, and syncs have been seen to fail near 3,000 objects. */
const MOST_BYTES = 8_000_000;
const MOST_OBJECTS = 2500;

const sizeOf = oncePer(({ objects }: ObjectSource) => ({
  bytes: sum(objects, (object) => textOfObject(object).bytes),
}));

export default defineRule({
  code: 'application-too-large',
  severity: 'warning',
  summary: "A cluster's manifests near the limit of an Argo CD Application.",
  needs: ['argocd'],
  check({ facts, sources: all }, report) {
    const sources = all.filter(({ isExternal }) => !isExternal);
    const bytes = sum(sources, (source) => sizeOf(source).bytes);
    const objects = sum(sources, (source) => source.objects.length);
    if (bytes <= MOST_BYTES && objects <= MOST_OBJECTS) return;
    const size =
      bytes > MOST_BYTES
        ? `about ${(bytes / 1e6).toFixed(1)} MB of manifests, and by default Argo CD refuses more than 10 MB`
        : `${objects} objects, and Argo CD's syncs have been seen to fail near 3,000`;
    report({
      location: atKey(facts.locate('gitops', 'argocd')),
      message: `The Application of ${quote(facts.name)} holds ${size}.`,
      hint:
        'Move large files out of ConfigMaps, or drop gitops.argocd and point an Application at each ' +
        "namespace's folder. If your Argo CD copes, add this code to the cluster's defaults.allow.",
    });
  },
});

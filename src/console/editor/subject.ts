import type { Overview, ResourceDocument } from '../../server/types';
import type { Json } from '../../values/json';
import { appliesTo, targetClusters, type Scope } from './model/scope';

/** The resource in the form. A new one has no slug, and its document holds what it starts with. */
export interface Subject {
  readonly slug?: string;
  readonly document: ResourceDocument;
  readonly etag?: string;
  readonly override?: string;
}

/** `targets` takes the place of the document's `clusters`. */
export function scopeOf(overview: Overview, { document, override, slug }: Subject, targets?: Json): Scope {
  const selected = overview.resources.find((resource) => resource.slug === slug)?.clusters ?? [];
  const clusters = targetClusters(targets ?? document.clusters ?? null, overview.clusters, selected);
  return {
    document,
    override,
    clusters: override === undefined ? clusters : clusters.filter((cluster) => appliesTo(override, cluster)),
  };
}

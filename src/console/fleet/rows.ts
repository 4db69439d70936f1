import type { Diagnostic } from '../../diagnostics/finding';
import type { ClusterOverview, Overview, Placement, ResourceOverview } from '../../server/types';
import { holdsOn } from '../ui/findings';

/** A resource on one cluster, or on none if it could not be built. */
export interface Row {
  readonly resource: ResourceOverview;
  readonly placement?: Placement;
  readonly findings: readonly Diagnostic[];
  /** In lower case. */
  readonly searchText: string;
}

export interface RowGroup {
  readonly cluster?: ClusterOverview;
  readonly rows: readonly Row[];
}

export function findingsOf(overview: Overview, resource: ResourceOverview): Diagnostic[] {
  return resource.findings.flatMap((index) => overview.diagnostics[index] ?? []);
}

/** First the resources that are on no cluster, then a group for each cluster. */
export function groupRows(overview: Overview): RowGroup[] {
  const unplaced: Row[] = [];
  const byCluster = new Map(overview.clusters.map(({ name }) => [name, [] as Row[]]));
  for (const resource of overview.resources) {
    const findings = findingsOf(overview, resource);
    if (resource.placements.length === 0) unplaced.push(rowOf(resource, findings));
    for (const placement of resource.placements) {
      const here = findings.filter((finding) => holdsOn(finding, placement.cluster));
      byCluster.get(placement.cluster)?.push(rowOf(resource, here, placement));
    }
  }
  return [
    { rows: unplaced },
    ...overview.clusters.map((cluster) => ({ cluster, rows: byCluster.get(cluster.name) ?? [] })),
  ];
}

function rowOf(resource: ResourceOverview, findings: Diagnostic[], placement?: Placement): Row {
  const { slug, name, namespace } = resource;
  const words = [slug, name, namespace, ...findings.map(({ code }) => code)];
  if (placement) {
    const { cluster, image, hosting } = placement;
    words.push(cluster, image ?? '', hosting.nodePool ?? '', hosting.deployStrategy ?? 'Rolling');
  }
  return { resource, placement, findings, searchText: words.join(' ').toLowerCase() };
}

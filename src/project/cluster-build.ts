import { checkCluster } from '../checks';
import { isDamaged, type Placed } from '../config/documents';
import { duplicatesIn } from '../config/duplicates';
import type { Extension } from '../config/extension';
import type { FileReader } from '../config/mounts';
import { resolveResource, type ResolvedResource } from '../config/resolve';
import { runsOn } from '../config/targets';
import { synthesize } from '../constructs/chart';
import { bundleFile, bundleUnit, routingUnit } from '../constructs/document-units';
import { synthesizeExtended } from '../constructs/extend';
import { gitOpsObjects } from '../constructs/gitops';
import { withNamespaces } from '../constructs/namespaces';
import { resourceUnit } from '../constructs/resource-unit';
import type { ClusterBuild, Unit } from '../constructs/unit';
import type { Code } from '../diagnostics/codes';
import type { Finding } from '../diagnostics/finding';
import { below } from '../diagnostics/place';
import type { BundleConfig } from '../model/bundle';
import type { ClusterConfig } from '../model/cluster';
import { slugOf, type ResourceConfig } from '../model/resource';
import type { RoutingTableConfig } from '../model/routing-table';
import { duplicateTasks, resolveTable, type ResolvedTable } from '../routing/table';
import { unroutableFindings } from '../routing/unroutable';
import { oncePer } from '../values/once';

/** What clusters are built from. Slugs are unique here. */
export interface BuildInput {
  readonly resources: readonly Placed<ResourceConfig>[];
  readonly tables: readonly Placed<RoutingTableConfig>[];
  readonly bundles: readonly Placed<BundleConfig>[];
  readonly readFile: FileReader;
  readonly extension?: Extension;
}

export interface BuiltCluster {
  readonly build: ClusterBuild;
  readonly findings: readonly Finding[];
}

/** These rest on a pool's facts, so they are not judged while the pools have a mistake of their own. */
const NEED_SOUND_POOLS: readonly Code[] = [
  'taint-not-tolerated',
  'pod-exceeds-node',
  'pool-over-capacity',
  'autoscaler-over-capacity',
  'rollout-cannot-surge',
  'pool-without-selector',
];

const unitOfResource = oncePer(resourceUnit);
const unitOfBundle = oncePer(bundleUnit);
const slugsOf = oncePer((input: BuildInput) => new Set(input.resources.map(({ value }) => slugOf(value))));

/** Resolves, synthesizes and checks one cluster. What has an error is left out, and the rest is built. */
export function buildCluster(declared: Placed<ClusterConfig>, input: BuildInput): BuiltCluster {
  const cluster = declared.value;
  const findings: Finding[] = [];
  const report = (more: readonly Finding[]): void => {
    for (const finding of more)
      findings.push(finding.cluster ? finding : { ...finding, cluster: cluster.name });
  };
  const isHere = (document: Placed<Pick<BundleConfig, 'clusters'>>): boolean =>
    runsOn(document.value.clusters, cluster);

  const units: Unit[] = [];
  const resources = new Map<string, ResolvedResource>();
  const doubtful = new Set<string>();
  for (const document of input.resources) {
    if (!isHere(document)) continue;
    const { resource, sound, findings: found } = resolveResource(document, declared, input.readFile);
    report(found);
    resources.set(resource.slug, resource);
    if (sound) units.push(unitOfResource(resource));
    if (!sound || found.length > 0) doubtful.add(resource.slug);
  }

  const tables: ResolvedTable[] = [];
  for (const document of input.tables.filter(isHere)) {
    const table = resolveTable(document, cluster, resources);
    tables.push(table);
    units.push(routingUnit(document, table));
    report(duplicateTasks(table));
    if (canJudgeRoutes(document, declared, input, doubtful)) report(unroutableFindings(table, cluster.name));
  }

  const bundles = input.bundles.filter((bundle) => isHere(bundle) && bundle.dropped.length === 0);
  const bundleName = ({ value }: Placed<BundleConfig>): string =>
    bundleFile(value).replace('.bundle.k8s.yaml', '');
  report(duplicatesIn(bundles, 'bundle', bundleName, ({ place }) => below(place, 'name')));
  for (const bundle of bundles) units.push(unitOfBundle(bundle));

  const build = {
    cluster,
    place: declared.place,
    units: finalUnits(cluster, units, input.extension, report),
    tables,
    gitops: gitOpsObjects(cluster),
  };
  const poolsAreSound = !isDamaged(declared, 'nodePools');
  report(checkCluster(build).filter(({ code }) => poolsAreSound || !NEED_SOUND_POOLS.includes(code)));
  return { build, findings };
}

function finalUnits(
  cluster: ClusterConfig,
  units: readonly Unit[],
  extension: Extension | undefined,
  report: (findings: readonly Finding[]) => void,
): Unit[] {
  const create = cluster.createNamespaces ?? true;
  const drafts = withNamespaces(units, create);
  if (!extension) return synthesize(cluster.name, drafts);
  const extended = synthesizeExtended(cluster, drafts, extension);
  report(extended.findings);
  return withNamespaces(extended.units, create);
}

/** False while a runner may be missing, or lack labels, because of a mistake that is reported elsewhere. */
function canJudgeRoutes(
  table: Placed<RoutingTableConfig>,
  cluster: Placed<ClusterConfig>,
  input: BuildInput,
  doubtful: ReadonlySet<string>,
): boolean {
  if (isDamaged(table, 'runners') || table.dropped.some((path) => path.at(-1) === 'clusters')) return false;
  const slugs = table.value.runners?.flatMap((runner) => runner.resource ?? []) ?? [];
  if (slugs.length === 0) return true;
  const declared = slugsOf(input);
  return cluster.dropped.length === 0 && slugs.every((slug) => declared.has(slug) && !doubtful.has(slug));
}

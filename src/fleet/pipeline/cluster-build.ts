import { checkCluster } from '../../analysis/checks/check-cluster';
import { hasDroppedField, type Located } from '../config/documents/documents';
import type { Extension } from '../config/extension';
import type { FileReader } from '../config/resolve/mounts';
import { resolveResource, type ResolvedResource } from '../config/resolve/resolve';
import { runsOn } from '../config/documents/targets';
import { routingFile } from '../constructs/document-files';
import { synthesizeExtended } from '../constructs/extend';
import { gitOpsObjects } from '../constructs/gitops';
import { withSyncAnnotations } from '../constructs/gitops/annotations';
import { withNamespaces } from '../constructs/namespaces';
import { resourceFile } from '../constructs/resource-file';
import { withRestartChecksums } from '../constructs/restart-on-change';
import type { ClusterBuild, ManifestFile } from '../constructs/manifest-file';
import { blocking, type Finding } from '../../base/diagnostics/finding';
import type { ChartRenderer } from '../../inputs/helm/renderer';
import type { BundleConfig } from '../schemas/bundle';
import type { ClusterConfig } from '../schemas/cluster';
import { slugOf, type ResourceConfig } from '../schemas/resource';
import type { RoutingTableConfig } from '../schemas/routing-table';
import { duplicateTasks, resolveTable, type ResolvedTable } from '../routing/table';
import { unroutableFindings } from '../routing/unroutable';
import { remember } from '../../base/values/memo';
import { oncePer } from '../../base/values/once';
import { buildBundles } from './bundles';
import { modelOf } from './cluster-model';
import { withExternalScopes, withoutExternalNamespaces } from './external-objects';

/** What clusters are built from. Slugs are unique here. */
export interface BuildInput {
  readonly resources: readonly Located<ResourceConfig>[];
  readonly tables: readonly Located<RoutingTableConfig>[];
  readonly bundles: readonly Located<BundleConfig>[];
  readonly readFile: FileReader;
  /** Needed if a bundle has a chart. */
  readonly charts?: ChartRenderer;
  readonly extension?: Extension;
  /** These are all the documents of a config, and none was lost to a mistake. */
  readonly isWhole?: boolean;
  readonly skipsChecks?: boolean;
}

export interface BuiltCluster {
  readonly build: ClusterBuild;
  readonly findings: readonly Finding[];
}

const filesOf = oncePer((_: Located<ResourceConfig>): ManifestFile[] => []);
const slugsOf = oncePer((input: BuildInput) => new Set(input.resources.map(({ value }) => slugOf(value))));

/** Resolves, synthesizes and checks one cluster. What has an error is left out, and the rest is built. */
export function buildCluster(declared: Located<ClusterConfig>, input: BuildInput): BuiltCluster {
  const cluster = declared.value;
  const findings: Finding[] = [];
  const report = (more: readonly Finding[]): void => {
    for (const finding of more)
      findings.push(finding.cluster ? finding : { ...finding, cluster: cluster.name });
  };
  const isHere = (document: Located<Pick<BundleConfig, 'clusters'>>): boolean =>
    runsOn(document.value.clusters, cluster);

  const manifestFiles: ManifestFile[] = [];
  const resources = new Map<string, ResolvedResource>();
  const doubtful = new Set<string>();
  for (const document of input.resources) {
    if (!isHere(document)) continue;
    const { resource, sound, findings: found } = resolveResource(document, declared, input.readFile);
    report(blocking(found));
    resources.set(resource.slug, resource);
    if (sound) manifestFiles.push(fileOf(resource, document));
    if (!sound || found.length > 0) doubtful.add(resource.slug);
  }

  const tables: ResolvedTable[] = [];
  for (const document of input.tables.filter(isHere)) {
    const table = resolveTable(document, cluster, resources);
    tables.push(table);
    manifestFiles.push(routingFile(document, table));
    report(blocking(duplicateTasks(table)));
    if (canJudgeRoutes(document, declared, input, doubtful)) report(unroutableFindings(table, cluster.name));
  }

  const bundles = buildBundles(input.bundles.filter(isHere), declared, manifestFiles, input.charts);
  const { external } = bundles;
  report(bundles.findings);
  for (const file of bundles.files) manifestFiles.push(file);

  const final = withoutExternalNamespaces(
    withSyncAnnotations(
      cluster,
      finalFiles(cluster, withExternalScopes(manifestFiles, external), input, report),
    ),
    external,
  );
  const hasAllObjects = input.isWhole === true && !findings.some(({ blocksOutput }) => blocksOutput);
  const model = modelOf(declared, final, { external, hasAllObjects, tables });
  if (!input.skipsChecks) report(checkCluster(model));
  return {
    build: { cluster, manifestFiles: final, model, tables, gitops: gitOpsObjects(cluster, model.objects) },
    findings,
  };
}

function fileOf(resource: ResolvedResource, document: Located<ResourceConfig>): ManifestFile {
  const files = filesOf(document);
  return files.find((file) => file.resource === resource) ?? remember(files, resourceFile(resource, files));
}

function finalFiles(
  cluster: ClusterConfig,
  manifestFiles: readonly ManifestFile[],
  { extension }: BuildInput,
  report: (findings: readonly Finding[]) => void,
): ManifestFile[] {
  const create = cluster.createNamespaces ?? true;
  const drafts = withNamespaces(manifestFiles, create);
  if (!extension) return withRestartChecksums(drafts);
  const extended = synthesizeExtended(cluster, drafts, extension);
  report(extended.findings);
  return withRestartChecksums(withNamespaces(extended.manifestFiles, create));
}

/** False while a runner may be missing, or lack labels, because of a mistake that is reported elsewhere. */
function canJudgeRoutes(
  table: Located<RoutingTableConfig>,
  cluster: Located<ClusterConfig>,
  input: BuildInput,
  doubtful: ReadonlySet<string>,
): boolean {
  if (hasDroppedField(table, 'runners') || table.dropped.some((path) => path.at(-1) === 'clusters'))
    return false;
  const slugs = table.value.runners?.flatMap((runner) => runner.resource ?? []) ?? [];
  if (slugs.length === 0) return true;
  const declared = slugsOf(input);
  return cluster.dropped.length === 0 && slugs.every((slug) => declared.has(slug) && !doubtful.has(slug));
}

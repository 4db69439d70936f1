import { withoutAllowed } from './allow';
import type { Located } from '../config/documents/documents';
import { duplicateNames } from '../config/documents/duplicates';
import { gitOpsSourceFindings } from '../config/documents/gitops-source';
import { sharedDestinationFindings } from '../config/documents/shared-destination';
import { loadExtension } from '../config/extension';
import type { Config } from '../config/documents/load';
import { fileReader } from '../config/resolve/file-reader';
import { slipFindings } from '../config/slips/slips';
import { emptyClusterFindings, lacksTargets, referenceFindings } from '../config/documents/references';
import type { Overlay, SourceCache } from '../../base/source/tree';
import type { ClusterBuild } from '../constructs/manifest-file';
import { toDiagnostics } from '../../base/diagnostics/collect';
import { blocking, type Diagnostic, type Finding } from '../../base/diagnostics/finding';
import { watchLineEndings } from './line-endings';
import { ChartRenderer } from '../../inputs/helm/renderer';
import type { ClusterTargets } from '../schemas/common';
import { slugOf } from '../schemas/resource';
import { HelmFault } from '../../inputs/helm/fault';
import { chartsOn } from './charts';
import { buildCluster, type BuildInput } from './cluster-build';
import { requireClusters } from './cluster-names';
import { loadCheckedOutConfig } from './load';
import type { Project } from './project';
import { syncPathFindings } from './sync-path';

export interface BuildOptions {
  readonly overlay?: Overlay;
  readonly cache?: SourceCache;
  /** Clusters that `project.clusters` may name although the config no longer has them. */
  readonly allowEmpty?: readonly string[];
  /** Builds the clusters with their external objects, and nothing that Berth writes. */
  readonly isExternalOnly?: boolean;
  /** For a caller that needs only the objects. The diagnostics then say nothing of whether those would run. */
  readonly skipsChecks?: boolean;
}

/** With errors among the diagnostics, it still holds whatever could be built. */
export interface Fleet {
  readonly config: Config;
  readonly clusters: readonly ClusterBuild[];
  readonly diagnostics: readonly Diagnostic[];
  /** What the diagnostics were merged from. */
  readonly findings: readonly Finding[];
}

/** The pipeline behind every command and route: load, resolve, synthesize, check. It writes nothing. */
export function buildFleet(
  project: Project,
  { overlay, cache, allowEmpty = [], isExternalOnly, skipsChecks }: BuildOptions = {},
): Fleet {
  const { cwd, configDir } = project;
  const config = loadCheckedOutConfig({ cwd, configDir, overlay, cache });
  requireClusters(project.clusters?.filter((name) => !allowEmpty.includes(name)) ?? [], config);
  const { extension, findings: extensionFindings } = loadExtension(cwd, configDir);

  const documentFindings = blocking(
    [config.findings, extensionFindings, duplicateNames(config), referenceFindings(config)].flat(),
  );

  const isAimed = (document: Located<{ clusters?: ClusterTargets }>): boolean =>
    !lacksTargets(document, config);
  const mounted = watchLineEndings(fileReader(configDir, overlay));
  const charts = new ChartRenderer(configDir);
  const input: BuildInput = {
    resources: firstOfEach(config.resources, ({ value }) => slugOf(value)).filter(isAimed),
    tables: config.tables.filter(isAimed),
    bundles: config.bundles.filter(isAimed),
    readFile: mounted.readFile,
    charts,
    extension,
    skipsChecks,
    isWhole: !documentFindings.some(({ blocksOutput }) => blocksOutput),
  };
  const wanted = isExternalOnly ? externalPartOf(input) : input;
  const clusters = firstOfEach(config.clusters, ({ value }) => value.name);
  const built = clusters
    .filter(({ value }) => project.clusters?.includes(value.name) ?? true)
    .sort((a, b) => (a.value.name < b.value.name ? -1 : 1))
    .map((cluster) => buildCluster(cluster, wanted));

  const found = [
    documentFindings,
    mounted.findings(cwd, configDir, charts.filesWithCrlf),
    skipsChecks
      ? []
      : slipFindings(config, extension?.text ?? '', (bundle, cluster) => {
          const files = built.find(({ build }) => build.cluster.name === cluster.name)?.build.manifestFiles;
          const rendering = chartsOn(cluster, [bundle], files ?? [], charts)?.(bundle, 'first');
          return rendering instanceof HelmFault ? undefined : rendering?.objects;
        }),
    // A mistake in a document may be the reason why nothing runs.
    input.isWhole ? emptyClusterFindings(config) : [],
    sharedDestinationFindings(clusters),
    syncPathFindings(project, clusters),
    ...clusters.map(({ value, location }) => gitOpsSourceFindings(value, location)),
    ...built.map((cluster) => cluster.findings),
  ].flat();
  const findings = withoutAllowed(found, config);
  return {
    config,
    clusters: built.map(({ build }) => build),
    diagnostics: toDiagnostics(findings),
    findings,
  };
}

function externalPartOf(input: BuildInput): BuildInput {
  const bundles = input.bundles.filter(({ value }) => value.external);
  return { ...input, resources: [], tables: [], bundles, extension: undefined };
}

/** The later ones are reported as duplicates, and building them too would only say so again. */
function firstOfEach<T>(items: readonly T[], nameOf: (item: T) => string): T[] {
  const seen = new Set<string>();
  return items.filter((item) => seen.size < seen.add(nameOf(item)).size);
}

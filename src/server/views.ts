import { poolUsage } from '../scheduling/pool-usage';
import type { ResolvedResource } from '../config/resolve/resolve';
import type { SourceDocument } from '../config/source/parse';
import { diagnosticJson } from '../diagnostics/finding';
import { compareText } from '../diagnostics/words';
import { DEFAULT_NAMESPACE } from '../schemas/common';
import { replicaRange } from '../schemas/hosting';
import type { Fleet } from '../pipeline/build';
import { resourceLocator, writtenResources } from '../editing/written';
import type { ResolvedTable, Route } from '../routing/table';
import type { JsonObject } from '../values/json';
import { describeSelector } from '../values/selector';
import type { ServerOptions } from './options';
import type { Overview, Placement, TableRouting, TaskRouting } from './types';

/** Verdicts grow with tasks times runners. */
const MOST_VERDICTS = 10_000;

export function overviewOf(fleet: Fleet, { readOnly = false, commit = false }: ServerOptions): Overview {
  const placements = new Map<string, Placement[]>();
  const namespaces = new Map<string, string>();
  for (const { cluster, manifestFiles } of fleet.clusters) {
    for (const { resource } of manifestFiles) {
      if (!resource) continue;
      placements.set(resource.slug, [
        ...(placements.get(resource.slug) ?? []),
        placementOf(resource, cluster.name),
      ]);
      if (!namespaces.has(resource.slug)) namespaces.set(resource.slug, resource.namespace);
    }
  }
  const findings = findingsByDocument(fleet);
  const resources = writtenResources(fleet.config).map(({ slug, document, parsed }) => ({
    slug,
    name: parsed?.name ?? slug,
    namespace: parsed?.namespace ?? namespaces.get(slug) ?? DEFAULT_NAMESPACE,
    file: document.file,
    placements: placements.get(slug) ?? [],
    findings: findings.get(document) ?? [],
  }));
  return {
    readOnly,
    commits: commit,
    clusters: fleet.clusters.map((build) => ({
      name: build.cluster.name,
      labels: build.cluster.labels ?? {},
      nodePools: build.cluster.nodePools ?? [],
      defaults: (build.cluster.defaults ?? {}) as JsonObject,
      usage: poolUsage(build.model),
    })),
    resources: resources.sort((a, b) => compareText(a.slug, b.slug)),
    diagnostics: fleet.diagnostics.map(diagnosticJson),
  };
}

export function routingOf(
  fleet: Fleet,
  only: { readonly table?: string; readonly task?: string },
): TableRouting[] {
  return fleet.clusters.flatMap(({ cluster, tables }) =>
    tables.flatMap((table) => {
      const { name, namespace, runners, absent } = table;
      const routes = table.routes.filter(({ task }) => task.name === (only.task ?? task.name));
      if (name !== (only.table ?? name) || (only.task !== undefined && routes.length === 0)) return [];
      const explains = only.task !== undefined || routes.length * runners.length <= MOST_VERDICTS;
      const tasks = routes.map((route) => taskRouting(route, explains ? table : undefined));
      return { cluster: cluster.name, namespace, table: name, runners, absent, tasks };
    }),
  );
}

function taskRouting({ task, runner }: Route, explainedBy?: ResolvedTable): TaskRouting {
  return {
    name: task.name,
    kind: task.kind,
    selector: describeSelector(task.runnerSelector ?? {}),
    runner: runner?.name ?? null,
    verdicts: explainedBy?.router
      .explain(task)
      .map((verdict) => ({ ...verdict, runner: verdict.runner.name })),
  };
}

function placementOf({ spec, layers }: ResolvedResource, cluster: string): Placement {
  const image = spec.container?.image ?? spec.image;
  return {
    cluster,
    image: typeof image === 'string' ? image : undefined,
    hosting: spec.hosting ?? {},
    replicas: replicaRange(spec.hosting),
    overrides: layers.flatMap((layer) => layer.key ?? []),
  };
}

function findingsByDocument({ config, diagnostics }: Fleet): Map<SourceDocument, number[]> {
  const resourceOf = resourceLocator(config);
  const indexes = new Map<SourceDocument, number[]>();
  diagnostics.forEach((diagnostic, index) => {
    const document = resourceOf(diagnostic)?.document;
    if (document && !indexes.get(document)?.push(index)) indexes.set(document, [index]);
  });
  return indexes;
}

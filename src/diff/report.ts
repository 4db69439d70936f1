import { compareText } from '../diagnostics/words';
import type { ClusterConfig } from '../schemas/cluster';
import { placementOf, poolsInReadme } from '../output/cluster-readme';
import type { OutputFile } from '../output/render';
import { hazardsIn } from './hazards';
import { diffObjects, type ObjectDiff } from './objects';
import { poolChanges } from './pools';
import { routeChanges } from './routes';
import { summarize } from './summaries';
import type { DiffReport, ObjectChange, ObjectName } from './types';
import { hostingDiffs } from './workloads';

/** What syncing `head` would do to clusters that run `base`. `clusters` are those that `head` was built from. */
export function diffOutputs(
  base: readonly OutputFile[],
  head: readonly OutputFile[],
  clusters: readonly ClusterConfig[],
): DiffReport {
  const changed = [...diffObjects(base, head)]
    .sort(([a], [b]) => compareText(a, b))
    .map(([cluster, diffs]) => {
      const nodePools = clusters.find(({ name }) => name === cluster)?.nodePools ?? [];
      const after = nodePools.map((pool) => ({ name: pool.name, ...placementOf(pool) }));
      const readme = base.find(({ path }) => path === `${cluster}/README.md`);
      const before = readme ? poolsInReadme(readme.text) : after;
      diffs.sort((a, b) => compareText(a.source.path, b.source.path));
      return { cluster, diffs, hostings: hostingDiffs(diffs, { before, after }) };
    });
  const all = changed.flatMap(({ diffs }) => diffs);
  return {
    changes: all.flatMap(changeOf),
    routes: all.flatMap(routeChanges),
    hazards: changed.flatMap(({ cluster, diffs }) => hazardsIn(cluster, diffs)),
    kept: all.filter(({ action }) => action === 'keep').map(nameOf),
    summaries: summarize(all, new Map(changed.flatMap(({ hostings }) => [...hostings]))),
    pools: changed.flatMap(({ cluster, hostings }) => poolChanges(cluster, hostings)),
  };
}

function changeOf(diff: ObjectDiff): ObjectChange[] {
  const { action, restartCauses } = diff;
  if (action === 'none' || action === 'keep') return [];
  return [{ ...nameOf(diff), action, restartsPods: restartCauses.length > 0 }];
}

function nameOf({ source, object: { kind, metadata } }: ObjectDiff): ObjectName {
  return { cluster: source.cluster, namespace: metadata.namespace ?? null, kind, name: metadata.name };
}

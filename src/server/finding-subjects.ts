import type { ClusterModel } from '../cluster/model';
import type { SourceDocument } from '../config/source/parse';
import type { Finding } from '../diagnostics/finding';
import { formatPath } from '../diagnostics/location';
import { quote } from '../diagnostics/words';
import { resourceLocator, writtenResources } from '../editing/written';
import type { Fleet } from '../pipeline/build';
import { addTo } from '../values/collections';

/** Which of a fleet's diagnostics concern what, as their indexes in order. */
export interface FindingSubjects {
  /** Those in its document, those that it gets from another layer, and those of a cluster that name it. */
  ofResource(document: SourceDocument): number[];
  /** Those at the pool's own lines, and those that name it. */
  ofPool(cluster: string, pool: string): number[];
}

export function findingSubjects({ config, clusters, diagnostics, findings }: Fleet): FindingSubjects {
  const indexes = new Map<SourceDocument | string | undefined, number[]>();
  const documents = new Map(writtenResources(config).map(({ slug, document }) => [slug, document]));
  const models = new Map(clusters.map(({ cluster, model }) => [cluster.name, model]));
  const resourceOf = resourceLocator(config);
  const byPosition = new Map<string, number[]>();
  diagnostics.forEach((diagnostic, index) => {
    const { file, line, column, code } = diagnostic;
    addTo(byPosition, [file, line, column, code].join(), index);
    addTo(indexes, resourceOf(diagnostic)?.document, index);
  });

  // A diagnostic merges the findings of many resources and clusters, so only those tell what it is about.
  for (const finding of findings) {
    const { location, code, message, cluster = '' } = finding;
    const { line, column } = location.origin.locate(location.path, location.part);
    const index = byPosition
      .get([location.origin.file, line, column, code].join())
      ?.find((at) => typeof message !== 'string' || diagnostics[at]?.message === message);
    const model = models.get(cluster);
    if (index === undefined || !model) continue;
    const { pools, slugs } = subjectsOf(finding, model);
    for (const pool of pools) addTo(indexes, `${cluster}/${pool}`, index);
    for (const slug of slugs) addTo(indexes, documents.get(slug), index);
  }

  const sorted = (key: SourceDocument | string): number[] =>
    [...new Set(indexes.get(key))].sort((a, b) => a - b);
  return { ofResource: sorted, ofPool: (cluster, pool) => sorted(`${cluster}/${pool}`) };
}

/** `pool "a"`, or `pools "a", "b" and "c"`. */
const POOLS = /\bpools? "[^"]*"(?:(?:,| and) "[^"]*")*/gi;
const OTHER_NAMES = /\b(?:zone|task|runner|table|namespace) "[^"]*"/gi;

function subjectsOf(
  { location, message }: Finding,
  model: ClusterModel,
): { pools: string[]; slugs: string[] } {
  const { facts } = model;
  const text = typeof message === 'string' ? message : message([]);
  const inCluster = location.origin === facts.locate().origin;
  const mentioned = text.match(POOLS)?.join() ?? '';
  const pools = facts.nodePools
    .map(({ name }) => name)
    .filter(
      (name, index) =>
        mentioned.includes(quote(name)) ||
        (inCluster && formatPath(location.path).startsWith(`nodePools[${index}]`)),
    );
  if (location.slug !== undefined) return { pools, slugs: [location.slug] };

  const rest = text.replace(POOLS, '').replace(OTHER_NAMES, '');
  const named = (inCluster ? model.workloads : []).filter(({ name }) => rest.includes(quote(name)));
  // Of namesakes, only the one on the pool is meant.
  const onPool = named.filter((workload) => pools.includes(model.poolOf(workload)?.name ?? ''));
  const meant = named.filter(
    (workload) => onPool.includes(workload) || !onPool.some(({ name }) => name === workload.name),
  );
  return { pools, slugs: meant.flatMap(({ source }) => source.resource?.slug ?? []) };
}

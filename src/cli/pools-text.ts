import type { PoolTotal, PoolUsage, PoolWorkload } from '../scheduling/pool-usage';
import type { Colors } from '../diagnostics/text';
import { count, printable } from '../diagnostics/words';
import { own } from '../values/json';
import { formatTable } from './command';

type Row = readonly string[];

export function formatPools(pools: readonly PoolUsage[], colors: Colors): string {
  if (pools.length === 0) return 'No node pools. Declare them under nodePools in a Cluster.\n';
  return pools.map((pool) => `${poolLines(pool, colors).join('\n')}\n`).join('\n');
}

function poolLines(pool: PoolUsage, colors: Colors): string[] {
  const notes = [
    pool.displayName,
    pool.maxNodes === undefined ? undefined : `at most ${count(pool.maxNodes, 'node')}`,
    pool.pins ? undefined : 'no nodeSelector, so its pods may run anywhere',
  ].filter(Boolean);
  const title = `${colors.bold(`${pool.cluster}/${pool.name}`)}  ${printable(notes.join(', '))}`.trimEnd();
  if (pool.workloads.length === 0) return [title, '  Nothing is pinned to this pool.'];

  const resources = pool.totals.map(({ resource }) => resource).filter((name) => name !== 'pods');
  const table = (header: Row, rows: readonly Row[]): string[] =>
    formatTable([header, ...rows], '  ')
      .trimEnd()
      .split('\n')
      .map((line, index) => (index === 0 ? colors.dim(line) : line));
  return [
    title,
    ...table(
      ['workload', 'replicas', ...resources],
      pool.workloads.map((workload) => workloadRow(workload, resources)),
    ),
    '',
    ...table(['requested', 'at min', 'at max', 'capacity'], pool.totals.map(totalRow)),
  ];
}

function workloadRow(workload: PoolWorkload, resources: readonly string[]): Row {
  const { slug, kind, namespace, name, minReplicas, maxReplicas, requests } = workload;
  const replicas = maxReplicas > minReplicas ? `${minReplicas}-${maxReplicas}` : `${minReplicas}`;
  return [
    `${namespace}/${name}${slug === undefined ? ` (${kind})` : ''}`,
    replicas,
    ...resources.map((resource) => own(requests, resource) ?? '-'),
  ];
}

function totalRow({ resource, atMin, atMax, capacity, percentAtMin, percentAtMax }: PoolTotal): Row {
  const withShare = (amount: string, percent?: number): string =>
    percent === undefined ? amount : `${amount} (${percent}%)`;
  return [resource, withShare(atMin, percentAtMin), withShare(atMax, percentAtMax), capacity ?? 'unknown'];
}

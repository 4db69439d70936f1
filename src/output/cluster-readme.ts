import { codeSpan } from '../diagnostics/markdown';
import type { ClusterConfig, NodePool } from '../schemas/cluster';
import { getIn, type Json } from '../values/json';

/** What a pool stamps on a pod, or what a pod carries, as text that can be compared. */
export interface Placement {
  readonly selects: readonly string[];
  readonly tolerates: readonly string[];
}

export interface NamedPlacement extends Placement {
  readonly name: string;
}

/**
 * Keeps the cluster's folder in Git when it has no objects. It lists no resources, so that branches do not
 * conflict in it, and it is the output's only record of the pools' names, which `poolsInReadme` reads back.
 */
export function clusterReadme(cluster: ClusterConfig): string {
  const pools = cluster.nodePools ?? [];
  return [
    `# Cluster ${codeSpan(cluster.name)}`,
    '',
    'The manifests of this cluster, one folder for each namespace. To change them, edit the config and run',
    '`berth synth`.',
    '',
    '## Node pools',
    '',
    ...(pools.length > 0 ? pools.flatMap(poolLines) : ['None.']),
    '',
  ].join('\n');
}

export function poolsInReadme(readme: string): NamedPlacement[] {
  const pools: { name: string; selects: string[]; tolerates: string[] }[] = [];
  for (const [, label, text = ''] of readme.matchAll(/^(?:- | {2}- (selects|tolerates) )`([^`\n]+)`/gm)) {
    if (label === 'selects' || label === 'tolerates') pools.at(-1)?.[label].push(text);
    else pools.push({ name: text, selects: [], tolerates: [] });
  }
  return pools;
}

/** Takes a pool or a pod's spec, which spell these two fields alike. */
export function placementOf(holder: unknown): Placement {
  const tolerations = getIn(holder, ['tolerations']);
  return {
    selects: Object.entries(getIn(holder, ['nodeSelector']) ?? {}).map(([key, value]) => `${key}=${value}`),
    tolerates: Array.isArray(tolerations) ? tolerations.map(describeToleration) : [],
  };
}

function poolLines(pool: NodePool): string[] {
  const { selects, tolerates } = placementOf(pool);
  return [
    `- ${codeSpan(pool.name)}${pool.displayName ? `, shown as ${codeSpan(pool.displayName)}` : ''}`,
    ...selects.map((label) => `  - selects ${codeSpan(label)}`),
    ...tolerates.map((taint) => `  - tolerates ${codeSpan(taint)}`),
  ];
}

/** As kubectl spells a taint: `key=value:Effect`. */
function describeToleration(toleration: Json): string {
  const [key, value, effect] = ['key', 'value', 'effect'].map((field) => getIn(toleration, [field]));
  return `${key || '*'}${value ? `=${value}` : ''}${effect ? `:${effect}` : ''}`;
}

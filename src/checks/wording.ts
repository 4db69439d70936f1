import type { SourcedObject } from '../cluster/objects';
import { workloadKindOf } from '../kubernetes/workload-kinds';
import type { ClusterText } from '../diagnostics/finding';
import { count, listOf, quote, quoteAll } from '../diagnostics/words';
import { formatQuantity } from '../values/quantity';
import type { Shortage } from '../scheduling/packing';
import type { LoadedPool } from '../scheduling/pools';

const MOST_LISTED = 3;

/** Rendered manifests may be checked for no cluster at all. */
export function onClusters(text: string): ClusterText {
  return (clusters) =>
    clusters.length > 0 ? `On ${quoteAll(clusters)}, ${text}` : text.charAt(0).toUpperCase() + text.slice(1);
}

/** `"web"` for a resource's own workload; `StatefulSet "db"` for any other object. */
export function nameOf({ object, name, source, resource }: SourcedObject): string {
  return resource && name === source.name && workloadKindOf(object)
    ? quote(name)
    : `${object.kind} ${quote(name)}`;
}

/** `a, b, c and 7 more`. */
export function someOf<T>(items: readonly T[], describe: (item: T) => string): string {
  const rest = items.length - MOST_LISTED;
  return listOf([...items.slice(0, MOST_LISTED).map(describe), ...(rest > 0 ? [`${rest} more`] : [])]);
}

/** `pool "gpu": a node holds ...`, to end a sentence that says what does not fit. */
export function describeShortage(shortage: Shortage, { pool, nodes }: LoadedPool): string {
  return `pool ${quote(pool.name)} (at most ${count(nodes, 'node')})${reasonFor(shortage, nodes)}.`;
}

function reasonFor(shortage: Shortage, nodes: number): string {
  if (shortage.cause === 'no-nodes') return '';
  if (shortage.cause === 'arrangement') return ': a pod cannot be split, and no arrangement places them all';
  const { name, perNode, exclusive } = shortage.need;
  if (exclusive) return `: ${name} allows one pod a node`;
  if (shortage.cause === 'total') {
    const capacity = formatQuantity(name, perNode * BigInt(nodes));
    return `: the pods need ${formatQuantity(name, shortage.wanted)} ${name}, and the nodes have ${capacity}`;
  }
  const node = `a node with ${formatQuantity(name, perNode)} ${name}`;
  return `: ${node} holds only ${shortage.podsPerNode} of these ${shortage.pods} pods`;
}

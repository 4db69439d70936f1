import { bodyOf, ref, type Cluster } from './client';
import { eventually, inParallel } from './wait';

/** A node pool, as a Cluster document gives it. */
export interface PoolFacts {
  name: string;
  nodeSelector?: Readonly<Record<string, string>>;
  nodes?: {
    allocatable?: Readonly<Record<string, string | number>>;
    taints?: readonly object[];
    max?: number;
  };
}

/** What a node has where its pool does not say. */
const AMPLE = { cpu: '1000', memory: '4Ti', 'ephemeral-storage': '4Ti', pods: '1000' };

/** Creates Node objects called `<pool>-<n>` from the pool's facts, and returns their names. */
export function addNodes(cluster: Cluster, pool: PoolFacts, count = pool.nodes?.max ?? 1): Promise<string[]> {
  const allocatable = { ...AMPLE, ...pool.nodes?.allocatable };
  const names = Array.from({ length: count }, (_, index) => `${pool.name}-${index}`);
  return inParallel(names, async (name) => {
    await cluster.create({
      apiVersion: 'v1',
      kind: 'Node',
      metadata: { name, labels: { 'kubernetes.io/hostname': name, ...pool.nodeSelector } },
      spec: { taints: pool.nodes?.taints },
      status: { allocatable, capacity: allocatable, conditions: [{ type: 'Ready', status: 'True' }] },
    });
    return name;
  });
}

export function isReady(pod: any): boolean {
  return pod.status.conditions?.some((it: any) => it.type === 'Ready' && it.status === 'True') ?? false;
}

/** Whether the scheduler has tried the pod and found no node for it. */
export function isUnschedulable(pod: any): boolean {
  return !pod.spec.nodeName && (pod.status.conditions ?? []).some((it: any) => it.reason === 'Unschedulable');
}

/** One round of what kubelets would do: start the pods that have a node, and end those being deleted. */
export async function runKubelets(cluster: Cluster, namespace?: string): Promise<void> {
  await inParallel(await cluster.list('v1', 'Pod', namespace), async (pod) => {
    if (pod.metadata.deletionTimestamp) return cluster.remove(pod);
    if (!pod.spec.nodeName || isReady(pod)) return;
    const conditions = [{ type: 'Ready', status: 'True', lastTransitionTime: new Date().toISOString() }];
    const answer = await cluster.patchStatus(pod, { phase: 'Running', conditions });
    if (answer.status !== 404) bodyOf(answer);
  });
}

/** Plays the kubelets until a Deployment has only ready pods of its current template, and returns those. */
export function rolledOut(cluster: Cluster, namespace: string, name: string): Promise<any[]> {
  return eventually(async () => {
    await runKubelets(cluster, namespace);
    const { metadata, spec, status } = await cluster.get(ref('apps/v1', 'Deployment', namespace, name));
    const selected = Object.entries(spec.selector.matchLabels);
    const pods = (await cluster.list('v1', 'Pod', namespace)).filter((pod) =>
      selected.every(([key, value]) => pod.metadata.labels?.[key] === value),
    );
    const counts = [status.replicas, status.updatedReplicas, status.readyReplicas, pods.length];
    if (status.observedGeneration !== metadata.generation || counts.some((n) => (n ?? 0) !== spec.replicas)) {
      throw new Error(`${namespace}/${name} has not rolled out: ${JSON.stringify(status)}`);
    }
    return pods;
  });
}

/** The HTTP status of evicting a pod, as a drain does: 201, or 429 if a budget forbids it. */
export async function evict(cluster: Cluster, pod: any, { dryRun = false } = {}): Promise<number> {
  const { name, namespace } = pod.metadata;
  const eviction = { apiVersion: 'policy/v1', kind: 'Eviction', metadata: { name, namespace } };
  const url = `${await cluster.urlOf(pod)}/eviction${dryRun ? '?dryRun=All' : ''}`;
  return (await cluster.request('POST', url, eviction)).status;
}

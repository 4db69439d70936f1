import type { NodePoolFacts } from '../cluster/facts';
import { lastingContainers } from '../kubernetes/pod-template';
import { isExtendedResource } from '../values/names';
import { selects } from '../values/selector';
import { oncePer } from '../values/once';
import { countOf, mapOf, mapsOf, textOf } from '../values/loose';
import { readLabelSelector } from '../cluster/selectors';
import { amountsOf, podRequests } from './requests';
import type { Workload } from '../cluster/workload';

/** How much of one thing a pod takes on its node, and how much of it a node has. In thousandths. */
export interface Need {
  readonly name: string;
  readonly amount: bigint;
  readonly perNode: bigint;
  /** Not a resource, but something that only one pod on a node can hold, such as a host port. */
  readonly exclusive?: boolean;
}

export const ONE_POD = 1000n;

const allocatableOf = oncePer((pool: NodePoolFacts) => amountsOf(pool.nodes?.allocatable));

/** What one node offers of a resource, if the pool's facts say. */
export function offeredBy(pool: NodePoolFacts, name: string): bigint | undefined {
  const allocatable = allocatableOf(pool);
  // Facts that give both cpu and memory describe a whole node, so a device that they leave out is not there.
  const isWhole = allocatable.has('cpu') && allocatable.has('memory');
  const isDevice = isExtendedResource(name) || name.startsWith('hugepages-');
  return allocatable.get(name) ?? (isWhole && isDevice ? 0n : undefined);
}

/** What limits the number of a workload's pods on one node of the pool. */
export function needsOf(workload: Workload, pool: NodePoolFacts): Need[] {
  const needs: Need[] = [];
  for (const [name, amount] of podRequests(workload.pod.spec).set('pods', ONE_POD)) {
    const perNode = offeredBy(pool, name);
    if (perNode !== undefined && amount > 0n) needs.push({ name, amount, perNode });
  }
  for (const name of new Set([...hostPorts(workload), ...antiAffinity(workload)])) {
    needs.push({ name, amount: ONE_POD, perNode: ONE_POD, exclusive: true });
  }
  return needs;
}

function hostPorts({ pod: { spec: podSpec } }: Workload): string[] {
  return lastingContainers(podSpec)
    .flatMap((container) => mapsOf(container.ports))
    .flatMap(({ hostPort, containerPort, hostIP, protocol }) => {
      const port = countOf(hostPort) || (podSpec.hostNetwork === true && countOf(containerPort));
      const address = hostIP && hostIP !== '0.0.0.0' ? `${textOf(hostIP)}:` : '';
      return port ? [`host port ${address}${port}/${textOf(protocol) ?? 'TCP'}`] : [];
    });
}

/** A required anti-affinity to the workload's own pods, by node. */
function antiAffinity({
  pod: { spec: podSpec, labels: podLabels },
  object: { kind, metadata },
}: Workload): string[] {
  const terms = mapOf(mapOf(podSpec.affinity).podAntiAffinity).requiredDuringSchedulingIgnoredDuringExecution;
  const avoidsItself = mapsOf(terms).some(({ topologyKey, labelSelector, ...narrowing }) => {
    const selector = readLabelSelector(labelSelector);
    const isPlain = Object.values(narrowing).every((value) => value == null);
    return topologyKey === 'kubernetes.io/hostname' && isPlain && selector && selects(selector, podLabels);
  });
  return avoidsItself ? [`the anti-affinity of ${kind} ${metadata.namespace}/${metadata.name}`] : [];
}

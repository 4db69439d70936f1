/** Where a pod sends its lookups. */
import { oncePer } from '../../base/values/once';
import { NAMESPACE_NAME } from '../../kubernetes/well-known';
import type { Snapshot } from '../snapshot/snapshot';
import type { Workload } from '../snapshot/workload';
import type { Address } from './addresses';
import { matchPort, podsOf, requirementsIn, type Destination } from './ends';
import { gateOf } from './gates';
import { isolationOf, NETWORK_POLICY } from './policies';
import { YES } from '../../base/values/answer';

/** A DNS server that does not run as root listens on one of the higher ports. */
const PORTS = [53, 1053, 5353, 8053];

/** Empty unless the pod will look this address up in the cluster's DNS. */
export function dnsServersFor(
  model: Snapshot,
  workload: Workload,
  address: Address,
  isService: boolean,
): readonly Destination[] {
  const { dnsPolicy, dnsConfig, hostAliases } = workload.pod.spec;
  const isElsewhere = dnsPolicy === 'None' || dnsPolicy === 'Default';
  const isAliased = hostAliases?.some(({ hostnames }) => hostnames?.includes(address.host));
  if (isElsewhere || isAliased || !(isService || isCalledOutside(model, workload, address))) return [];
  // A resolver turns to TCP only for a long answer, unless it is told to.
  const usesTcp = dnsConfig?.options?.some(({ name }) => name === 'use-vc');
  return dnsServersIn(model)[usesTcp ? 'TCP' : 'UDP'];
}

/** A setting may hold any URL. An isolated pod is taken to call it only if a rule opens its port to the outside. */
function isCalledOutside(model: Snapshot, workload: Workload, { host, port }: Address): boolean {
  if (port === undefined || !host.includes('.')) return false;
  const gate = gateOf(model, workload.namespace, 'egress');
  if (!gate.isolating(podsOf(workload))) return true;
  return gate
    .permitsFor(podsOf(workload))
    .some(
      ({ peer, ports }) =>
        typeof peer === 'string' && matchPort(ports, { protocol: 'TCP', number: port }) === YES,
    );
}

/** The DNS is in `kube-system`, or in a namespace such as `openshift-dns` that a policy names. */
export const dnsServersIn = oncePer((model: Snapshot) => {
  const named = model
    .ofKind(...NETWORK_POLICY)
    .flatMap((policy) => isolationOf(policy, 'egress')?.permits ?? [])
    .flatMap(({ peer }) => (typeof peer === 'string' ? [] : requirementsIn(peer.namespaces ?? {})))
    .flatMap(({ key, values = [] }) => (key === NAMESPACE_NAME || key === 'name' ? values : []))
    .filter((name) => /(^|-)(core)?dns($|-)/.test(String(name)));
  const over = (protocol: string): Destination[] =>
    [...new Set(['kube-system', ...named])].flatMap((namespace) =>
      PORTS.map((number) => ({
        pods: { namespace, usualLabels: { 'k8s-app': 'kube-dns' } },
        port: { protocol, number },
      })),
    );
  return { UDP: over('UDP'), TCP: over('TCP') };
});

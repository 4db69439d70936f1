/** The connections that a cluster's objects declare: from a route, from a monitor, and from a pod that names a host. */
import type { Path } from '../../base/diagnostics/location';
import { oncePer } from '../../base/values/once';
import type { Sender } from '../kinds/kind';
import type { Snapshot } from '../snapshot/snapshot';
import type { SourcedObject } from '../snapshot/objects';
import { makingsOf } from '../snapshot/operator-made';
import { backendsOf, routesOf } from '../snapshot/routes';
import { declaredPortsOf, selectionsIn } from '../snapshot/selections';
import { workloadsBehind, serviceSpecOf, targetPortOf } from '../snapshot/services';
import { surroundingsOf } from '../snapshot/surroundings';
import { Workload } from '../snapshot/workload';
import { callsIn, FULL_NAME, isToItself, type Call } from './calls';
import { gateOf } from './gates';
import type { Direction } from './policies';
import { dnsServersFor, dnsServersIn } from './dns';
import { podsOf, type Destination, type Pods } from './ends';
import { lastingContainers } from '../snapshot/typed';

/** A connection that an object declares. It is blocked only if no sender reaches any destination. */
export interface DeclaredPath {
  /** The same before and after a change. */
  readonly id: string;
  readonly from: SourcedObject;
  /** The field of `from` that declares it. */
  readonly at: Path;
  /** A Service, its maker or a workload. Absent for the cluster's DNS. */
  readonly to?: SourcedObject;
  readonly senders: readonly Pods[];
  readonly destinations: readonly Destination[];
}

export const pathsIn = oncePer((model: Snapshot) => pathsWith(model, callsIn(model)));

/** The same, without the calls that no policy stands between. In most fleets those are nearly all. */
export function guardedPathsIn(model: Snapshot): ReadonlyMap<string, DeclaredPath> {
  const isIsolated = (pods: Pods, direction: Direction): boolean =>
    gateOf(model, pods.namespace, direction).isolating(pods) !== undefined;
  const isDnsIsolated = dnsServersIn(model).UDP.some(({ pods }) => isIsolated(pods, 'ingress'));
  const isGuarded = ({ from, target, service }: Call): boolean =>
    isIsolated(podsOf(from), 'egress') ||
    (service
      ? workloadsBehind(model, service).some((workload) => isIsolated(podsOf(workload), 'ingress'))
      : target !== undefined);
  return isDnsIsolated ? pathsIn(model) : pathsWith(model, callsIn(model).filter(isGuarded));
}

function pathsWith(model: Snapshot, calls: readonly Call[]): ReadonlyMap<string, DeclaredPath> {
  const paths = new Map<string, DeclaredPath>();
  const add = (path: Omit<DeclaredPath, 'id'>, port?: unknown): void => {
    const id = `${path.from.identity} ${path.to?.identity ?? 'DNS'} ${String(port)}`;
    const isOnNodes = ({ workload }: Pods): boolean => workload?.pod.spec.hostNetwork === true;
    const { senders, destinations } = path;
    if (senders.length === 0 || destinations.length === 0 || paths.has(id)) return;
    // Network plugins differ on whether policies see a pod on the host's network as a pod.
    if (!senders.some(isOnNodes) && !destinations.some(({ pods }) => isOnNodes(pods)))
      paths.set(id, { ...path, id });
  };
  for (const from of routesOf(model)) {
    const senders = sendersOf(model, from);
    for (const { target, path: at, port } of backendsOf(from)) {
      const to = model.find(target);
      if (to) add({ from, at, to, senders, destinations: behind(model, to, port.value) }, port.value);
    }
  }
  for (const { from, found, ports } of selectionsIn(model)) {
    const senders = sendersOf(model, from);
    for (const { text: name, path: at } of ports) {
      for (const to of name ? found : []) {
        const destinations = to instanceof Workload ? into(to, name) : behind(model, to, name);
        add({ from, at, to, senders, destinations }, name);
      }
    }
  }
  for (const call of calls) {
    if (isToItself(model, call)) continue;
    const { from, path: at, port, target, service } = call;
    const senders = [podsOf(from)];
    const [made] = target && !service ? makingsOf(model, target) : [];
    if (service)
      add({ from, at, to: service, senders, destinations: behind(model, service, port, true) }, port);
    if (made?.port) {
      // An operator's pods are not among the objects, so their labels are unknown.
      const destination = {
        pods: { namespace: made.namespace },
        port: { protocol: 'TCP', number: made.port },
      };
      add({ from, at, to: made.maker, senders, destinations: [destination] }, made.port);
    }
    const isService = (service ?? made) !== undefined || FULL_NAME.test(call.host);
    add({ from, at, senders, destinations: dnsServersFor(model, from, call, isService) });
  }
  return paths;
}

/** The pods behind one port of a Service, or behind all if none is given. Empty if one of them is unknown. */
function behind(model: Snapshot, service: SourcedObject, port: unknown, isByName = false): Destination[] {
  const { ports = [], clusterIP } = serviceSpecOf(service);
  const chosen = ports.filter((each) => port === undefined || each.port === port || each.name === port);
  // The name of a headless Service resolves to its pods, so nothing translates the port.
  const isDirect = isByName && clusterIP === 'None' && port !== undefined;
  const lists = workloadsBehind(model, service)
    .filter(({ isStopped }) => !isStopped)
    .flatMap((workload) =>
      chosen.map((each) =>
        into(workload, isDirect ? each.port : targetPortOf(each), each.protocol).map((destination) => ({
          ...destination,
          servicePort: Number(each.port),
        })),
      ),
    );
  return lists.some((list) => list.length === 0) ? [] : lists.flat();
}

/** A pod's port, by number or name. */
function into(workload: Workload, port: unknown, protocol: string = 'TCP'): Destination[] {
  const containers = lastingContainers(workload.pod.spec);
  const declared = declaredPortsOf(workload).filter((each) => (each.protocol ?? 'TCP') === protocol);
  const number = typeof port === 'string' ? declared.find(({ name }) => name === port)?.containerPort : port;
  if (typeof number !== 'number' || workload.isStopped) return [];
  const names = declared.filter((each) => each.containerPort === number).flatMap(({ name }) => name ?? []);
  return [
    { pods: podsOf(workload), port: { protocol, number, names: containers.length > 0 ? names : undefined } },
  ];
}

/** The pods that make a route's or a monitor's requests, as far as they are known. */
function sendersOf(model: Snapshot, { traits, root }: SourcedObject): readonly Pods[] {
  return (traits.senders?.(root, surroundingsOf(model)) ?? [{}]).flatMap((sender: Sender) => {
    const found = sender.program ? runningProgram(model)(sender.program) : [];
    return found.length > 0 ? found : sender;
  });
}

const runningProgram = oncePer((model: Snapshot) =>
  oncePer((program: NonNullable<Sender['program']>): readonly Pods[] =>
    model.running
      .filter(({ pod, isExternal }) =>
        // An external workload is listed without its images.
        isExternal
          ? pod.labels['app.kubernetes.io/name'] === program.name
          : pod.spec.containers?.some(({ image = '' }) => program.image.test(image)),
      )
      .map(podsOf),
  ),
);

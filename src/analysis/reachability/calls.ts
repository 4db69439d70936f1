/** The Services that pods call, as their search domains resolve the hosts that they name. */
import { memoize } from '../../base/values/memo';
import type { ObjectRef } from '../../base/values/object';
import { oncePer } from '../../base/values/once';
import type { SourcedObject } from '../snapshot/objects';
import { serviceSpecOf, workloadsBehind } from '../snapshot/services';
import type { Snapshot } from '../snapshot/snapshot';
import type { Workload } from '../snapshot/workload';
import { addressesIn, type Address } from './addresses';

export interface Call extends Address {
  readonly from: Workload;
  /** The Service that the host would stand for. Absent for a host outside the cluster. */
  readonly target?: ObjectRef;
  /** That Service, if it is among the objects. */
  readonly service?: SourcedObject;
}

type Unanswered = Required<Call>;

/** `[pod.]service.namespace.svc[.cluster.local]`. */
export const FULL_NAME = /^(?:[^.]+\.)?([^.]+)\.([^.]+)\.svc(?:\.cluster\.local\.?)?$/;

export const callsIn = oncePer((model: Snapshot): readonly Call[] => {
  const calls: Call[] = [];
  for (const from of model.running) {
    for (const { host, port, isPortInDoubt, path } of addressesIn(from.pod)) {
      const target = serviceAt(model, from, host);
      const service = target && model.find(target);
      calls.push({ host, port, isPortInDoubt, path, from, target, service });
    }
  }
  return calls;
});

/** The calls to a port that their Service does not have. */
export function unansweredIn(model: Snapshot): Unanswered[] {
  return callsIn(model).filter(
    (call): call is Unanswered =>
      !!call.service && !!call.port && lacksPort(call.service, call.port) && !isToItself(model, call),
  );
}

/** Whether the Service took such a call before a change. */
export function wasAnswered({ target, port }: Unanswered, before: Snapshot): boolean {
  const service = before.find(target);
  return service !== undefined && !lacksPort(service, port);
}

/** A headless or ExternalName Service resolves to pods or to another host, so any port may answer. */
function lacksPort(service: SourcedObject, port: number): boolean {
  const { ports = [], type, clusterIP } = serviceSpecOf(service);
  return (
    type !== 'ExternalName' &&
    clusterIP !== 'None' &&
    ports.length > 0 &&
    ports.every((each) => each.port !== port)
  );
}

/** A pod is often given the name of its own Service to pass on to others, and does not call it. */
export function isToItself(model: Snapshot, { from, service }: Call): boolean {
  return service !== undefined && membersOf(workloadsBehind(model, service)).has(from);
}

const membersOf = oncePer((workloads: readonly Workload[]) => new Set(workloads));

const namespacesIn = oncePer((model: Snapshot) => new Set(model.objects.map(({ namespace }) => namespace)));

const labelsOf = memoize((host) => FULL_NAME.exec(host)?.slice(1) ?? host.split('.'));

function serviceAt(model: Snapshot, from: Workload, host: string): ObjectRef | undefined {
  const [name = '', second, more] = labelsOf(host);
  if (more !== undefined || host === 'localhost') return undefined;
  const serviceIn = (namespace: string | undefined, named: string): ObjectRef => ({
    group: '',
    kind: 'Service',
    namespace,
    name: named,
  });
  if (second === undefined) return serviceIn(from.namespace, name);
  const [remote, ofPod] = [serviceIn(second, name), serviceIn(from.namespace, second)];
  if (/^[^.]+-\d+\.[^.]+$/.test(host) && !model.find(remote) && model.find(ofPod)) return ofPod;
  return namespacesIn(model).has(second) ? remote : undefined;
}

import { INJECTED_IMAGES, INJECTED_PORTS } from '../../../kinds/lookup';
import type { Snapshot } from '../../../snapshot/snapshot';
import type { SourcedObject } from '../../../snapshot/objects';
import { podReferences } from '../../../snapshot/references';
import { backendsOf, routesOf } from '../../../snapshot/routes';
import { declaredPortsOf, type DeclaredPort } from '../../../snapshot/selections';
import { workloadsBehind, serviceSpecOf, targetPortOf } from '../../../snapshot/services';
import type { Workload } from '../../../snapshot/workload';
import { nearest } from '../../../../base/diagnostics/suggest';
import { quote, someOf } from '../../../../base/diagnostics/words';
import { getIn } from '../../../../base/values/json';
import { mapOf, textOf } from '../../../../base/values/loose';
import { identityOfRef } from '../../../../base/values/object';
import { oncePer } from '../../../../base/values/once';
import { defineRule } from '../../rule';
import { nameOf, onClusters } from '../../wording';
import { lastingContainers, type ServicePort } from '../../../snapshot/typed';

/** Where a container says what it listens on, besides its `ports`, its ConfigMaps and its pod's annotations. */
const SETTINGS = ['command', 'args', 'env', 'readinessProbe', 'livenessProbe', 'startupProbe'] as const;

/** Only a warning, since a container can listen on a port that it does not declare, and a webhook can add one. */
export default defineRule({
  code: 'unknown-port',
  severity: 'warning',
  summary: 'A Service, Ingress or route sends traffic to a port that its target does not have.',
  check(model, report) {
    for (const service of model.ofKind('', 'Service')) {
      const workloads = service.isExternal ? [] : workloadsBehind(model, service);
      if (workloads.length === 0) continue;
      const { ports = [], clusterIP, type } = serviceSpecOf(service);
      const isDead = (entry: ServicePort): boolean => {
        const target = targetPortOf(entry);
        if (target === undefined || INJECTED_PORTS.has(target)) return false;
        // Clients of a headless Service go to the pods directly, so its numbers are often only placeholders.
        if (clusterIP === 'None' && typeof target === 'number') return false;
        return !workloads.some((workload) => mayServe(model, workload, target, entry.protocol ?? 'TCP'));
      };
      const dead = ports.filter(isDead);
      if (dead.length === 0) continue;
      // Charts list ports for features that are turned off. Such a port does no harm while nothing is sent to it.
      const areAllWanted = dead.length === ports.length || type === 'LoadBalancer' || service.isGenerated;
      dead.forEach((entry) => {
        if (!areAllWanted && !isRoutedTo(model, service, entry) && !isSlip(entry, ports, workloads)) return;
        const { targetPort, protocol = 'TCP' } = entry;
        const [target, index] = [targetPortOf(entry), ports.indexOf(entry)];
        const outcome =
          typeof target === 'string' ? 'so it gets no endpoint' : 'so nothing may be listening there';
        const declared = [
          ...new Set(
            workloads
              .flatMap(declaredPortsOf)
              .map(({ containerPort, protocol, name }) => describePort(containerPort, protocol, name)),
          ),
        ];
        report({
          about: service,
          location: service.locate('spec', 'ports', index, targetPort ? 'targetPort' : 'port'),
          message: onClusters(
            `${nameOf(service)} sends to port ${describePort(target, protocol)}, which the pods of ${someOf(workloads, nameOf)} do not declare, ${outcome}.`,
          ),
          hint:
            declared.length > 0
              ? `They declare ${someOf(declared, String)}. Set targetPort to one of them, or declare this one.`
              : "Give one of the container's ports that name, or use a number.",
        });
      });
    }
  },
});

const routedPorts = oncePer(
  (model: Snapshot) =>
    new Set(
      routesOf(model)
        .flatMap(backendsOf)
        .map(({ target, port }) => `${identityOfRef(target)} ${String(port.value)}`),
    ),
);

function isRoutedTo(model: Snapshot, { identity }: SourcedObject, { name, port }: ServicePort): boolean {
  return [name, port].some((each) => each != null && routedPorts(model).has(`${identity} ${String(each)}`));
}

/** Whether the pods have a port that the Service leaves unused, and whose name shows that it was meant. */
function isSlip(
  { name, targetPort }: ServicePort,
  all: readonly ServicePort[],
  workloads: readonly Workload[],
): boolean {
  const targets = new Set(all.map(targetPortOf));
  const unused = workloads
    .flatMap(declaredPortsOf)
    .filter((each) => !targets.has(each.name) && !targets.has(each.containerPort))
    .flatMap((each) => each.name ?? []);
  return unused.some((each) => each === name) || nearest(textOf(targetPort) ?? '', unused) !== undefined;
}

function mayServe(model: Snapshot, workload: Workload, target: string | number, protocol: string): boolean {
  const declared = declaredPortsOf(workload);
  const isIt = (port: DeclaredPort): boolean =>
    (port.name === target || port.containerPort === target) && (port.protocol ?? 'TCP') === protocol;
  if (declared.some(isIt)) return true;
  if (lastingContainers(workload.pod.spec).some(({ image }) => INJECTED_IMAGES.has(image))) return true;
  if (typeof target !== 'number') return workload.isExternal && declared.length === 0;
  // A container can listen on a number that it does not declare. That is doubted only if it declares other ports.
  if (declared.length === 0 || declared.some(({ containerPort }) => containerPort === target)) return true;
  const settings = lastingContainers(workload.pod.spec).map((container) =>
    SETTINGS.map((field) => container[field]),
  );
  const files = podReferences(workload).map(({ target: ref }) =>
    ref.kind === 'ConfigMap' ? Object.values(mapOf(model.find(ref)?.object.data)) : [],
  );
  const annotations = getIn(workload.object, [...workload.pod.path, 'metadata', 'annotations']);
  // A number that follows a host name is a port of that other host.
  return new RegExp(`(?<!\\w|[a-zA-Z]:|[1-9]:)${target}(?!\\w)`).test(
    JSON.stringify([settings, files, annotations]),
  );
}

function describePort(port?: string | number, protocol?: string, name?: string): string {
  const text = `${typeof port === 'string' ? quote(port) : port}${protocol && protocol !== 'TCP' ? `/${protocol}` : ''}`;
  return name ? `${text} (${name})` : text;
}

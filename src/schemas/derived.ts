import { isEmpty, type StringMap } from '../values/json';
import { hasBudget, replicaRange } from './hosting';
import type { GeneratedKind, ResourceSpec } from './resource';

export const NAME_LABEL = 'app.kubernetes.io/name';
export const FILES_VOLUME = 'berth-files';

export function selectorLabels(name: string, spec: ResourceSpec): StringMap {
  return spec.selector ?? { [NAME_LABEL]: name };
}

/** A headless Service is of use without ports: it gives the pods DNS names. */
export function hasService({ service, ports }: ResourceSpec): boolean {
  return service === 'Headless' || (service !== false && ports !== undefined && ports.length > 0);
}

/** The Service port that the Ingress sends to: a name if the user gave one, else its number. */
export function ingressPort({ ingress, ports = [] }: ResourceSpec): string | number | undefined {
  const wanted = ingress?.port;
  if (typeof wanted === 'string') return ports.some(({ name }) => name === wanted) ? wanted : undefined;
  const match =
    wanted === undefined
      ? ports[0]
      : (ports.find(({ port, servicePort }) => (servicePort ?? port) === wanted) ??
        ports.find(({ port }) => port === wanted));
  return match && (match.servicePort ?? match.port);
}

/** Whether a resource gets an object of this kind. */
export function makes(spec: ResourceSpec, kind: GeneratedKind): boolean {
  switch (kind) {
    case 'Deployment':
      return true;
    case 'Service':
      return hasService(spec);
    case 'Ingress':
      return spec.ingress !== undefined && hasService(spec) && ingressPort(spec) !== undefined;
    case 'ConfigMap':
      return !isEmpty(spec.files);
    case 'HorizontalPodAutoscaler':
      return replicaRange(spec.hosting).autoscaled;
    case 'PodDisruptionBudget':
      return hasBudget(spec.hosting);
  }
}

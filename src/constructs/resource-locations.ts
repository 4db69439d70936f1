import { locationOfField, traceInto } from '../config/layers/origin';
import type { ResolvedResource } from '../config/resolve/resolve';
import { below, type Path, type SourceLocation } from '../diagnostics/location';
import type { GeneratedKind } from '../schemas/resource';
import { getIn, isObject, own, type JsonObject } from '../values/json';
import type { KubeObject } from '../values/object';
import { configMapKeys } from './objects/files';

/** Where each field of a generated object comes from. The first prefix that fits counts, and `*` is any one step. */
const SOURCES: Readonly<Record<string, readonly (readonly [from: string, to: string])[]>> = {
  Deployment: [
    ['metadata.annotations', 'annotations'],
    ['spec.replicas', 'hosting.minReplicas'],
    ['spec.selector.matchLabels', 'selector'],
    ['spec.selector', 'selector'],
    ['spec.strategy.rollingUpdate', 'hosting'],
    ['spec.strategy', 'hosting.deployStrategy'],
    ['spec.template.metadata.labels', 'podLabels'],
    ['spec.template.metadata.annotations', 'podAnnotations'],
  ],
  Service: [
    ['spec.ports', 'ports'],
    ['spec.selector', 'selector'],
    ['spec', 'service'],
  ],
  Ingress: [
    ['metadata.annotations', 'ingress.annotations'],
    ['spec.ingressClassName', 'ingress.className'],
    ['spec.tls.*.secretName', 'ingress.tlsSecret'],
    ['spec.tls', 'ingress.host'],
    ['spec.rules.*.host', 'ingress.host'],
    ['spec.rules.*.http.paths.*.path', 'ingress.path'],
    ['spec', 'ingress'],
  ],
  HorizontalPodAutoscaler: [
    ['spec.minReplicas', 'hosting.minReplicas'],
    ['', 'hosting.maxReplicas'],
  ],
  PodDisruptionBudget: [
    ['spec', 'hosting.pdb'],
    ['', 'hosting.pdb'],
  ],
  ConfigMap: [['', 'files']],
  pod: [
    ['nodeSelector', 'hosting.nodePool'],
    ['tolerations', 'hosting.nodePool'],
    ['topologySpreadConstraints', 'hosting.spread'],
    ['volumes', 'files'],
  ],
  container: [
    ['image', 'image'],
    ['command', 'command'],
    ['args', 'args'],
    ['ports', 'ports'],
    ['resources.requests', 'hosting'],
    ['resources.limits', 'hosting.limits'],
    ['resources', 'hosting'],
    ['readinessProbe', 'healthCheck.readiness'],
    ['livenessProbe', 'healthCheck.liveness'],
    ['startupProbe', 'healthCheck.startup'],
    ['volumeMounts', 'files'],
    ['securityContext', 'security'],
  ],
};

const POD_SPEC: Path = ['spec', 'template', 'spec'];

/** The config behind `path` in one of a resource's objects. `writtenIndex` is its place in `objects`, or negative. */
export function locationInResource(
  resource: ResolvedResource,
  object: KubeObject,
  writtenIndex: number,
  path: Path,
): SourceLocation {
  if (writtenIndex >= 0) return locationOfField(resource, ['objects', writtenIndex, ...path]);
  return (
    locationInPatch(resource, object.kind as GeneratedKind, path) ??
    locationOfField(resource, fieldOf(resource, object, path))
  );
}

function locationInPatch(
  { layers }: ResolvedResource,
  kind: GeneratedKind,
  path: Path,
): SourceLocation | undefined {
  // A patch replaces lists whole, so it answers for all that is under one; a map it only adds to.
  const setsIt = (patch: JsonObject | null | undefined): boolean =>
    path.some((_, index) => {
      const value = getIn(patch, path.slice(0, index + 1));
      return value !== undefined && !isObject(value);
    });
  const layer = layers.findLast(({ fields }) => setsIt(fields.patches?.[kind]));
  return layer && below(layer.location, 'patches', kind, ...path);
}

function fieldOf(resource: ResolvedResource, object: KubeObject, path: Path): Path {
  const [first, second] = path;
  if (first === 'metadata' && second !== 'annotations') return path.slice(1);
  if (object.kind === 'ConfigMap' && second !== undefined) {
    const file = resource.files[configMapKeys(resource.files).indexOf(String(second))];
    if (file) return ['files', file.mountPath];
  }
  if (object.kind === 'Deployment' && POD_SPEC.every((step, index) => path[index] === step)) {
    return podField(resource, getIn(object, POD_SPEC), path.slice(POD_SPEC.length));
  }
  return translate(object.kind, path) ?? [];
}

function podField({ name, spec }: ResolvedResource, pod: unknown, path: Path): Path {
  const inPod = traceInto({ pod: spec.pod }, { pod }, ['pod', ...path]);
  const wholly = (traced: Path, whole: unknown, wanted: Path): boolean =>
    wanted.length > 0 && traced.length > traceInto(whole, whole, wanted).length;
  if (path.length > 2 && wholly(inPod, pod, path))
    return ['pod', ...inPod.slice(1), ...path.slice(inPod.length - 1)];

  const container = path[0] === 'containers' ? getIn(pod, path.slice(0, 2)) : undefined;
  if (!isObject(container) || container.name !== (spec.container?.name ?? name)) {
    const generated = translate('pod', path);
    return wholly(inPod, pod, path) || !generated || getIn(spec, generated.slice(0, 2)) === undefined
      ? inPod
      : generated;
  }
  const rest = path.slice(2);
  const inContainer = traceInto({ container: spec.container }, { container }, ['container', ...rest]);
  if (wholly(inContainer, container, rest)) return [...inContainer, ...rest.slice(inContainer.length - 1)];
  if (rest[0] === 'env' && rest[1] !== undefined) {
    return ['env', String(getIn(container, ['env', rest[1], 'name'])), ...rest.slice(3)];
  }
  return translate('container', rest) ?? (inContainer.length > 1 ? inContainer : []);
}

function translate(table: string, path: Path): Path | undefined {
  for (const [from, to] of own(SOURCES, table) ?? []) {
    const prefix = from === '' ? [] : from.split('.');
    if (prefix.every((step, index) => step === '*' || step === path[index])) {
      return [...to.split('.'), ...path.slice(prefix.length)];
    }
  }
  return undefined;
}

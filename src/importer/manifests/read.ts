import { Failure } from '../../diagnostics/failure';
import { findingFrom, type Finding, type Problem } from '../../diagnostics/finding';
import { below, formatLocation, type SourceLocation } from '../../diagnostics/location';
import { conformObject } from '../../kubernetes/conform';
import { isNamespaced } from '../../kubernetes/kinds';
import type { Rounding } from '../../kubernetes/report';
import { isServerSideOnly } from '../../kubernetes/repeated-items';
import { validateObject } from '../../kubernetes/validate';
import { deepEqual, isObject, type JsonObject } from '../../values/json';
import { identityOf, groupKindOf, type KubeObject } from '../../values/object';
import { asText } from '../../values/raw';
import { readInput, refusal, type Input, type InputDocument, type LeftOut } from '../../manifests/input';
import { mapAt, textAt } from '../values';
import { toAutoscalingV2 } from './autoscaler';
import { leftOutReasons } from './left-out';
import { isLive, lastApplied, withoutServerValues, withoutStatus } from './live';
import { withoutNulls } from './nulls';
import { servedVersionOf } from './versions';

/** An object of the input that has errors. */
export interface Rejected {
  readonly what: string;
  /** Undefined if it has no name or kind. */
  readonly object?: KubeObject;
  readonly findings: readonly Finding[];
}

/** An object to import: checked, in its namespace, and without what a server added to it. */
export interface Manifest {
  readonly object: KubeObject;
  readonly location: SourceLocation;
  /** Whether it was read from a cluster. */
  readonly live: boolean;
  /** For one that was: what `kubectl apply` last sent, if it left a record. */
  readonly applied?: JsonObject;
  readonly namedNamespace: boolean;
  /** Labels, annotations and data keys that had no value. */
  readonly blanks?: readonly string[];
  readonly roundings?: readonly Rounding[];
  /** The apiVersion that it had, if Kubernetes no longer serves that. */
  readonly formerVersion?: string;
}

/** Names an object in the report. */
export function nameOf({ kind, metadata: { name, namespace } }: KubeObject): string {
  return `${kind} ${namespace === undefined ? '' : `${namespace}/`}${name}`;
}

/** `namespace` is for objects that name none. */
export function readManifests(
  input: Input,
  namespace: string,
): { manifests: Manifest[]; leftOut: LeftOut[]; rejected: Rejected[] } {
  const { items, leftOut } = readInput(input);
  const rejected: Rejected[] = [];
  const duplicates: Finding[] = [];
  const candidates = items.flatMap((item) => asCandidate(item, leftOut, rejected) ?? []);
  const objects = candidates.map(({ object }) => object);
  const isClusterScoped = scopeOf(objects);
  const located = candidates.map((candidate) => {
    const { object } = candidate;
    const given = asText(object.metadata.namespace) || namespace;
    const metadata = { ...object.metadata, namespace: isClusterScoped(object) ? undefined : given };
    return { ...candidate, object: { ...object, metadata } as KubeObject };
  });

  const reasonFor = leftOutReasons(located.map(({ object }) => object));
  const manifests = new Map<string, Manifest>();
  for (const candidate of located) {
    const reason = reasonFor(candidate.object);
    if (reason !== undefined) leftOut.push({ what: nameOf(candidate.object), reason });
    const manifest = reason === undefined ? clean(candidate, rejected) : undefined;
    if (!manifest) continue;
    const earlier = manifests.get(identityOf(manifest.object));
    if (!earlier) manifests.set(identityOf(manifest.object), manifest);
    else if (!deepEqual(earlier.object, manifest.object)) duplicates.push(duplicate(manifest, earlier));
  }
  if (duplicates.length > 0)
    throw refusal('The input has errors.', [...duplicates, ...rejected.flatMap(({ findings }) => findings)]);
  if (manifests.size === 0 && rejected.length === 0) {
    const hint = leftOut.map(({ what, reason }) => `Left out ${what}: ${reason}.`).join('\n');
    throw new Failure(
      'The input holds no Kubernetes object to import. Nothing was written.',
      hint || undefined,
    );
  }
  return { manifests: [...manifests.values()], leftOut, rejected };
}

/** Folders hold values files and the like. What looks like half an object is a mistake, and is not passed over. */
function asCandidate(
  { value, location }: InputDocument,
  leftOut: LeftOut[],
  rejected: Rejected[],
): Manifest | undefined {
  const map = isObject(value) ? value : {};
  const lacks = ['apiVersion', 'kind'].filter((key) => typeof map[key] !== 'string');
  const name = asText(mapAt(map, 'metadata').name);
  if (lacks.length === 2 || (lacks.length === 1 && map.metadata === undefined)) {
    leftOut.push({ what: formatLocation(location), reason: 'not a Kubernetes object' });
  } else if (lacks.length === 0 && /^(kustomize\.config\.k8s\.io|skaffold)\//.test(String(map.apiVersion))) {
    leftOut.push({ what: formatLocation(location), reason: 'settings of another tool' });
  } else if (lacks.length === 0 && typeof name === 'string' && name !== '') {
    const object = { ...map, metadata: { ...mapAt(map, 'metadata'), name } } as KubeObject;
    return {
      object,
      location,
      live: isLive(object),
      applied: lastApplied(object),
      namedNamespace: Boolean(object.metadata.namespace),
    };
  } else {
    const finding: Finding = {
      code: 'invalid-value',
      location: lacks.length > 0 ? location : below(location, 'metadata'),
      message: `This object has no ${lacks[0] ?? 'metadata.name'}.`,
      hint: 'A sync needs the apiVersion, kind and name of each object. If this is a patch, import what it is built into.',
    };
    rejected.push({ what: 'An object', findings: [finding] });
  }
  return undefined;
}

function scopeOf(objects: readonly KubeObject[]): (object: KubeObject) => boolean {
  const defined = new Set(
    objects
      .filter((object) => groupKindOf(object) === 'apiextensions.k8s.io/CustomResourceDefinition')
      .filter((definition) => textAt(definition, 'spec', 'scope') === 'Cluster')
      .map(
        (definition) =>
          `${textAt(definition, 'spec', 'group')}/${textAt(definition, 'spec', 'names', 'kind')}`,
      ),
  );
  return (object) =>
    isNamespaced(object.apiVersion, object.kind) === false || defined.has(groupKindOf(object));
}

function clean(manifest: Manifest, rejected: Rejected[]): Manifest | undefined {
  const { object: raw, location, live, applied } = manifest;
  const problems: Problem[] = [];
  const roundings: Rounding[] = [];
  const apiVersion = servedVersionOf(raw);
  const { object: conformed, blanks } = withoutNulls(
    conformObject({ ...withoutStatus(raw), apiVersion }, problems, roundings) as KubeObject,
  );
  const object = toAutoscalingV2(live ? withoutServerValues(conformed, applied) : conformed);
  // Whether server-side apply is used depends on the cluster, so the checks of the new config decide on those.
  if (problems.length === 0) problems.push(...validateObject(object).filter((one) => !isServerSideOnly(one)));
  if (problems.length > 0) {
    rejected.push({
      what: nameOf(raw),
      object: raw,
      findings: problems.map((one) => findingFrom(one, location)),
    });
    return undefined;
  }
  const formerVersion = apiVersion === raw.apiVersion ? undefined : raw.apiVersion;
  return { ...manifest, object, blanks, roundings, formerVersion };
}

function duplicate({ object, location }: Manifest, earlier: Manifest): Finding {
  return {
    code: 'duplicate',
    location: below(location, 'metadata', 'name'),
    message: `${nameOf(object)} is also at ${formatLocation(earlier.location)}, with other content.`,
    hint: 'Import one environment at a time. For a base and its overlays, import the output of "kustomize build".',
  };
}

/** An object as an admission policy sees it: after the server's defaults, and with what Berth cannot know marked so. */
import { isEmpty, isObject, own, type Json, type JsonObject } from '../../base/values/json';
import { mapAt, mapOf } from '../../base/values/loose';
import { groupKindOf, type KubeObject } from '../../base/values/object';
import { canonicalQuantity } from '../../base/values/quantity';
import { cel, type Value } from '../cel/load';
import { celEntriesOf, celValueOf } from '../custom-resources/cel-value';
import { storedForm, versionOf } from '../custom-resources/definitions';
import { withDefaultSource, type Shape as Defaults } from '../defaults/pod-shapes';
import { shapeOf } from '../defaults/shapes';
import { isBuiltInKind, typeOf } from '../kinds';
import { Report } from '../report';
import { structNamed, type Shape } from '../schema';
import { NAMESPACE_NAME } from '../well-known';

/** The kinds of which Berth knows every default. In any other, an absent field is unknown. */
const KNOWN_KINDS =
  /^\/(Pod|Service|ConfigMap|Secret|Namespace|ServiceAccount|PersistentVolumeClaim)$|^(apps|batch|policy|rbac\.authorization\.k8s\.io)\/|\/(Ingress|NetworkPolicy)$/;

/** By type, the fields that the server or its own admission plugins may set, besides those in `defaults/`. */
const FILLED: Readonly<Record<string, RegExp>> = {
  ClusterRole: /^rules$/,
  CronJobSpec: /^suspend$/,
  DeploymentSpec: /^replicas$/,
  IngressSpec: /^ingressClassName$/,
  JobSpec: /^(completions|selector|suspend|manualSelector|podReplacementPolicy)$/,
  ObjectMeta: /^creationTimestamp$/,
  PersistentVolumeClaimSpec: /^(storageClassName|volumeName|dataSource|dataSourceRef)$/,
  PodSpec: /^serviceAccount(Name)?$/,
  ReplicaSetSpec: /^replicas$/,
  RollingUpdateStatefulSetStrategy: /./,
  ServicePort: /^nodePort$/,
  ServiceSpec: /^(clusterIPs?|ipFamilies|ipFamilyPolicy|healthCheckNodePort|sessionAffinityConfig)$/,
  StatefulSetSpec: /^(replicas|serviceName)$/,
};

const FILLED_IN_PODS = /^(priority|preemptionPolicy|enableServiceLinks|imagePullSecrets|hostname|subdomain)$/;

/** The server keeps a `false` or a 0 in these. In most other fields it reads one as absent. */
const KEEPS_ZERO =
  /SecurityContext\.|\.(replicas|automountServiceAccountToken|enableServiceLinks|hostUsers|shareProcessNamespace|suspend|backoffLimit|revisionHistoryLimit|terminationGracePeriodSeconds|maxSurge|maxUnavailable|minAvailable)$/;

/** The labels and annotations that Argo CD, Flux, Helm, kubectl and Kubernetes' controllers add. */
const ADDED_KEY =
  /(argoproj\.io|fluxcd\.io|helm\.sh|(kubectl|batch|statefulset|apps|deployment)\.kubernetes\.io)\/|^app\.kubernetes\.io\/(instance|managed-by)$|^(pod-template-\w+|controller-[-\w]+|job-name)$/;

export interface Reading {
  /** Its CRD, if it is a custom resource. */
  readonly definition?: KubeObject;
  /** Any absent field may be there, since a webhook may add it or Berth has only a part of the object. */
  readonly isOpen?: boolean;
  /** A controller makes it, and chooses its name. */
  readonly isMade?: boolean;
}

export function admittedValueOf(object: KubeObject, reading: Reading): Value {
  const { definition, isOpen = false } = reading;
  const metadata = ['metadata', metadataOf(object, reading)] as const;
  if (!isBuiltInKind(object)) {
    const isKnown = definition && !isEmpty(versionOf(object, definition).schema);
    const entries = celEntriesOf(isKnown ? storedForm(object, definition) : object, {}, isOpen || !isKnown);
    return cel().map([...entries, metadata], { mayHave: (key) => isOpen || !isKnown || key === 'status' });
  }
  const context = { isOpen: isOpen || !KNOWN_KINDS.test(groupKindOf(object)), kind: object.kind };
  const type = typeOf(object.apiVersion, object.kind, new Report());
  const { stringData, ...written } = { ...object, status: undefined } as JsonObject;
  const { entries, unknown } = fieldsOf(written, type, shapeOf(object), context);
  if (object.kind === 'Secret') {
    // What Git holds of a value may be encrypted.
    const keys = Object.keys({ ...mapOf(written.data), ...mapOf(stringData) });
    if (keys.length > 0) entries.push(['data', cel().map(keys.map((key) => [key, cel().UNKNOWN]))]);
  }
  return cel().map([...entries, metadata], {
    mayHave: (key) => context.isOpen || unknown.has(key) || key === 'status' || key === 'spec',
  });
}

/** The server gives each Namespace a label, and a Job that has none those of its pods. */
export function labelsOf(object: KubeObject): JsonObject {
  const labels = mapOf(object.metadata.labels);
  if (object.kind === 'Namespace') return { ...labels, [NAMESPACE_NAME]: object.metadata.name };
  const takesOver = isEmpty(labels) && groupKindOf(object) === 'batch/Job';
  return takesOver ? mapAt(object, 'spec', 'template', 'metadata', 'labels') : labels;
}

export function mayBeAdded(key: string): boolean {
  return ADDED_KEY.test(key);
}

function metadataOf(object: KubeObject, { isOpen, isMade }: Reading): Value {
  const { map, UNKNOWN } = cel();
  const marks = { labels: labelsOf(object), annotations: mapOf(object.metadata.annotations) };
  return map(
    [
      ...celEntriesOf(mapOf(object.metadata), {}, false),
      ...Object.entries(marks).map(([key, value]) => [key, marksOf(value, isOpen)] as const),
      ...(isMade ? [['name', UNKNOWN] as const] : []),
    ],
    {
      mayHave: () => true,
      mayLack: Object.entries(marks).flatMap(([key, value]) => (isEmpty(value) ? key : [])),
    },
  );
}

/** Labels or annotations, which may gain keys on their way to the policy. */
function marksOf(written: JsonObject, isOpen: boolean = false): Value {
  return cel().map(celEntriesOf(written, {}, false), { mayHave: (key) => isOpen || mayBeAdded(key) });
}

interface Context {
  readonly isOpen: boolean;
  readonly kind: string;
}

function valueOf(value: Json, shape: Shape, defaults: Defaults, context: Context): Value {
  const { list, map, UNKNOWN } = cel();
  if (shape.form === 'quantity') return canonicalQuantity(String(value)) ?? UNKNOWN;
  if (shape.form === 'list' && Array.isArray(value))
    return list(value.map((item) => valueOf(item, shape.of, defaults, context)));
  if (shape.form === 'map' && isObject(value)) {
    const entries = Object.entries(value).map(
      ([key, each]) => [key, valueOf(each ?? '', shape.of, {}, context)] as const,
    );
    return map(entries, context.isOpen ? { mayHave: () => true } : {});
  }
  if (shape.form !== 'struct' || !isObject(value)) return celValueOf(value, {}, context.isOpen);
  const written = shape.name === 'Volume' ? withDefaultSource(value) : value;
  const { entries, unknown } = fieldsOf(written, shape.name, defaults, context);
  return map(
    entries,
    context.isOpen || unknown.size > 0 ? { mayHave: (key) => context.isOpen || unknown.has(key) } : {},
  );
}

function fieldsOf(
  written: JsonObject,
  type: string,
  defaults: Defaults,
  context: Context,
): { entries: [string, Value][]; unknown: ReadonlySet<string> } {
  const entries: [string, Value][] = [];
  const unknown = new Set<string>();
  const { fields, required } = structNamed(type);
  for (const [key, shape] of fields) {
    const fallback = own(defaults.defaults, key);
    const isAlwaysThere = isObject(fallback) && /^(resources|securityContext|metadata)$/.test(key);
    const value = own(written, key) ?? (isAlwaysThere ? {} : undefined);
    const isCollection = shape.form === 'list' || shape.form === 'map';
    const isKept =
      value != null &&
      (isCollection
        ? Object.keys(value).length > 0
        : !!value || required.includes(key) || (value !== '' && KEEPS_ZERO.test(`${type}.${key}`)));
    // The server labels a Job's template with the Job's name and id.
    const gainsLabels = context.kind === 'Job' && type === 'ObjectMeta' && key === 'labels';
    if (gainsLabels) entries.push([key, marksOf(mapOf(value), context.isOpen)]);
    else if (isKept) entries.push([key, valueOf(value, shape, own(defaults.fields, key) ?? {}, context)]);
    else if (
      own(FILLED, type)?.test(key) ||
      (context.kind === 'Pod' && type === 'PodSpec' && FILLED_IN_PODS.test(key)) ||
      required.includes(key) ||
      (fallback === undefined ? value != null && !isCollection : !!fallback && shape.form !== 'map')
    )
      unknown.add(key);
  }
  return { entries, unknown };
}

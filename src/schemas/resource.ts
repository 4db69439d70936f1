import { z } from 'zod';
import { conformFragment, conformPatch } from '../kubernetes/conform';
import { isObject, type JsonObject } from '../values/json';
import { annotationKeyProblem, dns1035LabelProblem, labelKeyProblem, portNameProblem } from '../values/names';
import { asBoolean, asNumber, type Raw } from '../values/raw';
import { ABOUT, AllowSchema, DnsLabelSchema, ObjectsSchema, TargetsSchema, TextSchema } from './common';
import { EnvSchema } from './env';
import {
  choice,
  expected,
  integer,
  labelValue,
  listOfField,
  mapOf,
  notEmpty,
  nullable,
  optional,
  refuse,
  schemaOf,
  text,
  type Field,
  type Reader,
} from './fields';
import { HostingFieldsSchema } from './hosting';

const portNumber = integer(1, 65_535);
const portName = text(portNameProblem);
const LabelsSchema = schemaOf(mapOf(labelKeyProblem, nullable(labelValue)));
const AnnotationsSchema = schemaOf(mapOf(annotationKeyProblem, nullable(text())));
const WordsSchema = schemaOf(listOfField(text()));

const PortSchema = z.strictObject({
  port: schemaOf(portNumber).describe('The port that the container listens on.'),
  name: optional(schemaOf(portName)).describe('The name of the container port and the Service port.'),
  protocol: optional(schemaOf(choice(['TCP', 'UDP', 'SCTP']))).describe('Default: TCP.'),
  servicePort: optional(schemaOf(portNumber)).describe('The port that the Service offers. Default: port.'),
});

const serviceType = choice(['ClusterIP', 'NodePort', 'LoadBalancer', 'Headless']);
const ServiceSchema = schemaOf<NonNullable<ReturnType<typeof serviceType.read>> | false>({
  json: { anyOf: [serviceType.json, { const: false }] },
  read: (input, problems) => {
    const wanted = asBoolean(input);
    if (typeof wanted !== 'boolean') return serviceType.read(input, problems);
    const hint = 'Write ClusterIP, or remove it: any port gives a Service.';
    return wanted ? refuse(problems, expected('a type of Service, or false', input), hint) : false;
  },
});

const IngressSchema = z.strictObject({
  host: TextSchema.nullish().describe('The host name to answer for.'),
  path: TextSchema.nullish().describe('The path prefix. Default: /.'),
  port: schemaOf<number | string>({
    json: { type: ['integer', 'string'] },
    read: (input, problems) =>
      (typeof asNumber(input) === 'number' ? portNumber : portName).read(input, problems),
  })
    .nullish()
    .describe('One of ports, by number or name. Default: the first.'),
  className: TextSchema.nullish().describe('The ingressClassName.'),
  tlsSecret: TextSchema.nullish().describe('The Secret that holds the certificate for host.'),
  annotations: AnnotationsSchema.nullish().describe('Annotations of the Ingress.'),
});

/** A map in Kubernetes' own spelling. `berth schema` swaps in the definition that `title` names. */
function kubernetes(title: string, conform: Reader<JsonObject>): z.ZodType<JsonObject, JsonObject> {
  return schemaOf({
    json: { type: 'object', title },
    read: (input, problems) =>
      isObject(input) ? conform(input, problems) : refuse(problems, expected('a map', input)),
  });
}

function fragment(type: 'Container' | 'PodSpec' | 'Probe'): z.ZodType<JsonObject, JsonObject> {
  return kubernetes(type, (input, problems) => conformFragment(type, input as Raw, problems));
}

function patchOf(kind: string): z.ZodOptional<z.ZodNullable<z.ZodType<JsonObject, JsonObject>>> {
  return kubernetes(kind, (input, problems) => conformPatch(kind, input as Raw, problems))
    .nullish()
    .describe(`A JSON merge patch on the ${kind}.`);
}

const ProbeSchema = fragment('Probe');

const PatchesSchema = z.strictObject({
  Deployment: patchOf('Deployment'),
  Service: patchOf('Service'),
  Ingress: patchOf('Ingress'),
  ConfigMap: patchOf('ConfigMap'),
  HorizontalPodAutoscaler: patchOf('HorizontalPodAutoscaler'),
  PodDisruptionBudget: patchOf('PodDisruptionBudget'),
});

const files: Field<Record<string, string | null>> = mapOf(
  (path) =>
    /^\/.*[^/]$/s.test(path)
      ? undefined
      : 'A mount path is the absolute path of a file, such as /etc/app.conf.',
  nullable(text(notEmpty)),
);

const layerShape = {
  namespace: DnsLabelSchema.nullish().describe(ABOUT.namespace),
  image: TextSchema.nullish().describe('The container image, with its tag or digest.'),
  command: WordsSchema.nullish().describe("Replaces the image's entrypoint."),
  args: WordsSchema.nullish().describe('Arguments to the entrypoint.'),
  env: EnvSchema.nullish().describe(
    'Name to text, or to secretKeyRef, configMapKeyRef, fieldRef or resourceFieldRef.',
  ),
  files: schemaOf(files)
    .nullish()
    .describe('Mount path to a file under config/files/. An edit to the file rolls the pods.'),
  ports: z.array(PortSchema).nullish().describe('Container ports. Any port gives a Service.'),
  service: ServiceSchema.nullish().describe(
    'The type of the Service, or false for none. Default: ClusterIP.',
  ),
  ingress: IngressSchema.nullish().describe('Adds an Ingress in front of the Service.'),
  healthCheck: z
    .strictObject({
      readiness: ProbeSchema.nullish().describe('While this fails, the pod gets no traffic.'),
      liveness: ProbeSchema.nullish().describe('When this fails, the container restarts.'),
      startup: ProbeSchema.nullish().describe('The other probes wait until this has passed.'),
    })
    .nullish()
    .describe('Kubernetes probes.'),
  hosting: HostingFieldsSchema.nullish().describe('Size, replicas, node pool, strategy and budget.'),
  labels: LabelsSchema.nullish().describe(
    'Labels on every object made for the resource. They restart no pod.',
  ),
  annotations: AnnotationsSchema.nullish().describe('Annotations on the Deployment. They restart no pod.'),
  podLabels: LabelsSchema.nullish().describe('Labels on the pods, beside the selector.'),
  podAnnotations: AnnotationsSchema.nullish().describe('Annotations on the pods.'),
  selector: LabelsSchema.nullish().describe(
    'The labels that the Deployment, Service and budget select on. Default: app.kubernetes.io/name.',
  ),
  security: schemaOf(choice(['restricted']))
    .nullish()
    .describe('"restricted" sets what that Pod Security level requires.'),
  container: fragment('Container')
    .nullish()
    .describe('Kubernetes Container fields. They win over generated values.'),
  pod: fragment('PodSpec').nullish().describe('Kubernetes PodSpec fields. They win over generated values.'),
  patches: PatchesSchema.nullish().describe(
    'Kind to a JSON merge patch on the object made for the resource.',
  ),
  objects: ObjectsSchema.nullish().describe('More Kubernetes objects, such as a PersistentVolumeClaim.'),
  allow: AllowSchema.nullish().describe(ABOUT.allow),
};

/** One layer: a cluster's defaults, the resource's own fields, or an override. `null` clears. */
const ResourceFieldsSchema = z.strictObject(layerShape);

/** Two resources with one default selector would fight over the same pods. */
export const ResourceDefaultsSchema = ResourceFieldsSchema.omit({ selector: true });

export const ResourceConfigSchema = z.strictObject({
  kind: schemaOf(choice(['Resource']))
    .optional()
    .describe(ABOUT.kind),
  name: schemaOf(text(dns1035LabelProblem)).describe('The name of every object made for the resource.'),
  slug: optional(DnsLabelSchema).describe(
    'Unique across the config; the API and runners use it. Default: name.',
  ),
  clusters: optional(TargetsSchema).describe(ABOUT.clusters),
  use: optional(schemaOf(listOfField(text(notEmpty)))).describe(
    'Profiles to take fields from. A later one wins, and the resource wins over all.',
  ),
  ...layerShape,
  overrides: optional(z.record(z.string(), ResourceFieldsSchema.nullable())).describe(
    "A cluster's name, or label=value, to fields that differ there.",
  ),
});

export type ResourceFields = z.output<typeof ResourceFieldsSchema>;
export type ResourceConfig = z.output<typeof ResourceConfigSchema>;
export type Port = z.output<typeof PortSchema>;
export type GeneratedKind = keyof z.output<typeof PatchesSchema>;

type Given<K extends keyof ResourceFields> = NonNullable<ResourceFields[K]>;
type MapKey = 'files' | 'labels' | 'annotations' | 'podLabels' | 'podAnnotations' | 'selector' | 'limits';
type WithoutNulls<T> = { [K in keyof T]: K extends MapKey ? Record<string, string> : Exclude<T[K], null> };

/** All layers merged. Patches are not merged, so they stay with their layers. */
export interface ResourceSpec extends WithoutNulls<
  Omit<ResourceFields, 'patches' | 'env' | 'hosting' | 'ingress' | 'healthCheck'>
> {
  env?: Record<string, string | JsonObject>;
  hosting?: WithoutNulls<Given<'hosting'>>;
  ingress?: WithoutNulls<Given<'ingress'>>;
  healthCheck?: WithoutNulls<Given<'healthCheck'>>;
}

export function slugOf(resource: Pick<ResourceConfig, 'name' | 'slug'>): string {
  return resource.slug ?? resource.name;
}

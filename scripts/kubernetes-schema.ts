/**
 * Writes src/kubernetes/{schema,types}.generated.ts from the API server that kubectl points at:
 *
 *   export KUBECONFIG=$(test/cluster/bin/control-plane up /tmp/berth-schema)
 *   npx tsx scripts/kubernetes-schema.ts
 *   test/cluster/bin/control-plane down /tmp/berth-schema
 */
import { execFileSync } from 'node:child_process';
import fs from 'node:fs';
import path from 'node:path';

interface Definition {
  type?: string;
  format?: string;
  $ref?: string;
  enum?: string[];
  items?: Definition;
  additionalProperties?: Definition;
  properties?: Record<string, Definition>;
  required?: string[];
  'x-kubernetes-list-type'?: string;
  'x-kubernetes-list-map-keys'?: string[];
  'x-kubernetes-group-version-kind'?: { group: string; version: string; kind: string }[];
}

interface Field {
  name: string;
  shape: string;
  required: boolean;
}

const SCALARS_BY_NAME: Record<string, string> = {
  Quantity: 'quantity',
  IntOrString: 'intOrString',
  Time: 'time',
  MicroTime: 'time',
  JSONSchemaProps: 'jsonSchema',
};

const TYPESCRIPT_SCALARS: Record<string, string> = {
  string: 'string',
  bytes: 'string',
  time: 'string',
  boolean: 'boolean',
  int32: 'number',
  int64: 'number',
  quantity: 'string | number',
  ratio: 'string | number',
  intOrString: 'string | number',
};

/** OpenAPI calls these required, but the server takes them absent or empty. */
const OPTIONAL = words(`
  CSIDriver.spec CSINode.spec CSINodeSpec.drivers ControllerRevision.revision CustomResourceDefinitionVersion.served
  CustomResourceDefinitionVersion.storage EndpointSlice.endpoints HTTPHeader.value ISCSIPersistentVolumeSource.lun
  ISCSIVolumeSource.lun PreferredSchedulingTerm.preference PriorityClass.value RoleRef.apiGroup SleepAction.seconds
  Sysctl.value LimitRangeSpec.limits PodFailurePolicy.rules PodFailurePolicyOnPodConditionsPattern.status`);

/** Choices for which the server reads an empty string as "not set". */
const MAY_BE_EMPTY = words(`
  Container.imagePullPolicy Container.terminationMessagePolicy ContainerPort.protocol CronJobSpec.concurrencyPolicy
  DaemonSetUpdateStrategy.type DeploymentStrategy.type HTTPGetAction.scheme PodSpec.dnsPolicy PodSpec.restartPolicy
  ServicePort.protocol ServiceSpec.externalTrafficPolicy ServiceSpec.sessionAffinity ServiceSpec.type
  StatefulSetSpec.podManagementPolicy StatefulSetUpdateStrategy.type Toleration.effect Toleration.operator`);

const { definitions } = get<{ definitions: Record<string, Definition> }>('/openapi/v2');
const types = new Map<string, Field[]>();

function words(text: string): string[] {
  return text.trim().split(/\s+/);
}

function get<T>(url: string): T {
  return JSON.parse(
    execFileSync('kubectl', ['get', '--raw', url], { encoding: 'utf8', maxBuffer: 2 ** 26 }),
  ) as T;
}

function lastWord(id: string): string {
  return id.slice(id.lastIndexOf('.') + 1);
}

/** `Container`; with its group and version, as `AutoscalingV2HorizontalPodAutoscaler`, if it has a namesake. */
function typeName(id: string): string {
  const unique = Object.keys(definitions).filter((other) => lastWord(other) === lastWord(id)).length === 1;
  if (unique || id.startsWith('io.k8s.api.core.')) return lastWord(id);
  const parts = id.split('.').slice(-3);
  return parts.map((part) => part.charAt(0).toUpperCase() + part.slice(1)).join('');
}

/** `reported` is true below a `status`, whose content the server decodes and then ignores. */
function shapeOf(definition: Definition, reported: boolean): string {
  if (definition.$ref) return addType(definition.$ref.replace('#/definitions/', ''), reported);
  if (definition.items) {
    const keys =
      definition['x-kubernetes-list-type'] === 'set' ? ['.'] : definition['x-kubernetes-list-map-keys'];
    return `[${keys?.join(',') ?? ''}]${shapeOf(definition.items, reported)}`;
  }
  if (definition.additionalProperties) return `{}${shapeOf(definition.additionalProperties, reported)}`;
  if (definition.enum && !reported) return `=${definition.enum.join('|')}`;
  if (definition.format === 'byte') return 'bytes';
  if (definition.type === 'integer') return definition.format ?? 'int64';
  return definition.type === 'string' || definition.type === 'boolean' ? definition.type : 'any';
}

const statuses: (() => void)[] = [];

function addType(id: string, reported: boolean): string {
  const { properties, required = [] } = definitions[id] ?? {};
  const scalar = SCALARS_BY_NAME[lastWord(id)];
  if (scalar || !properties) return scalar ?? 'any';
  const type = typeName(id);
  if (types.has(type)) return type;
  const fields: Field[] = [];
  types.set(type, fields);
  for (const [name, property] of Object.entries(properties)) {
    const key = `${type}.${name}`;
    const field = {
      name,
      shape: '',
      required: !reported && required.includes(name) && !OPTIONAL.includes(key),
    };
    fields.push(field);
    // Last, so that a type used both inside and outside a status keeps its rules.
    if (name === 'status' && property.$ref) statuses.push(() => (field.shape = shapeOf(property, true)));
    else if (key === 'LimitRangeItem.maxLimitRequestRatio') field.shape = '{}ratio';
    else field.shape = shapeOf(property, reported) + (MAY_BE_EMPTY.includes(key) ? '|' : '');
  }
  return type;
}

/** `apiVersion kind scope type` for all that can be applied, each kind's preferred version first. */
function discoverKinds(): string[] {
  const { groups } = get<{ groups: { versions: { groupVersion: string }[] }[] }>('/apis');
  const apiVersions = ['v1', ...groups.flatMap((group) => group.versions.map((each) => each.groupVersion))];
  return apiVersions.flatMap((apiVersion) => {
    const { resources } = get<{
      resources: { name: string; kind: string; namespaced: boolean; verbs: string[] }[];
    }>(apiVersion === 'v1' ? '/api/v1' : `/apis/${apiVersion}`);
    return resources
      .filter(({ name, verbs }) => !name.includes('/') && verbs.includes('patch'))
      .map(({ kind, namespaced }) => {
        const type = addType(definitionOf(apiVersion, kind), false);
        return `${apiVersion} ${kind} ${namespaced ? 'namespaced' : 'cluster'} ${type}`;
      });
  });
}

function definitionOf(apiVersion: string, kind: string): string {
  for (const [id, definition] of Object.entries(definitions)) {
    for (const each of definition['x-kubernetes-group-version-kind'] ?? []) {
      if (each.kind === kind && path.posix.join(each.group, each.version) === apiVersion) return id;
    }
  }
  throw new Error(`The server's OpenAPI document has no ${apiVersion} ${kind}.`);
}

function typescriptOf(shape: string): string {
  if (shape.startsWith('[')) return `readonly (${typescriptOf(shape.replace(/^.*?]/, ''))})[]`;
  if (shape.startsWith('{}')) return `Readonly<Record<string, ${typescriptOf(shape.slice(2))} | null>>`;
  if (shape.startsWith('=')) return 'string';
  return types.has(shape) ? shape : (TYPESCRIPT_SCALARS[shape] ?? 'unknown');
}

function write(name: string, lines: string[]): void {
  const header = `// Generated by scripts/kubernetes-schema.ts from Kubernetes ${version}. Do not edit.`;
  fs.writeFileSync(path.join(__dirname, '..', 'src', 'kubernetes', name), [header, ...lines, ''].join('\n'));
}

const server = get<{ major: string; minor: string }>('/version');
const version = `${server.major}.${server.minor}`;
const kinds = discoverKinds();
for (const addStatus of statuses) addStatus();
const sorted = [...types].sort(([a], [b]) => (a < b ? -1 : 1));

write('schema.generated.ts', [
  `export const KUBERNETES_VERSION = '${version}';`,
  'export const KINDS: readonly string[] = [',
  ...kinds.map((kind) => `  '${kind}',`),
  '];',
  'export const TYPES: Readonly<Record<string, string>> = {',
  ...sorted.map(([type, fields]) => {
    const entries = fields.map(({ name, shape, required }) => `${name}${required ? '!' : ''}:${shape}`);
    return `  ${type}: '${entries.join('; ')}',`;
  }),
  '};',
]);

write(
  'types.generated.ts',
  sorted.map(([type, fields]) => {
    const members = fields.map(({ name, shape, required }) =>
      required ? `'${name}': ${typescriptOf(shape)}` : `'${name}'?: ${typescriptOf(shape)} | null`,
    );
    return `export interface ${type} { ${members.join('; ').replace(/'(\w+)'/g, '$1')} }`;
  }),
);

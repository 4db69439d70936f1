/**
 * Writes src/kubernetes/{schema,types}.generated.ts from the API server that kubectl points at:
 *
 *   export KUBECONFIG=$(test/cluster/bin/control-plane up /tmp/berth-schema)
 *   npx tsx scripts/kubernetes-schema.ts
 *   test/cluster/bin/control-plane down /tmp/berth-schema
 *
 * Run scripts/kubernetes-versions.ts after it.
 */
import fs from 'node:fs';
import path from 'node:path';
import { definitionOf, readDefinitions, servedKinds, versionOf, type Definition } from './api-server';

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

const definitions = readDefinitions();
const types = new Map<string, Field[]>();

function words(text: string): string[] {
  return text.trim().split(/\s+/);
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

/** `apiVersion kind scope type` */
function discoverKinds(): string[] {
  return servedKinds().map(({ apiVersion, kind, namespaced }) => {
    const type = addType(definitionOf(definitions, apiVersion, kind), false);
    return `${apiVersion} ${kind} ${namespaced ? 'namespaced' : 'cluster'} ${type}`;
  });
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

const version = versionOf();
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

/**
 * Writes src/kubernetes/versions.generated.ts: how each version of Kubernetes differs from the one in
 * schema.generated.ts. Give it one folder with a kube-apiserver for each version, that one included. It starts each in
 * turn, with the other programs from K8S_BIN:
 *
 *   for v in 1.29.4 1.30.3 1.31.4 1.32.3 1.33.4 1.34.3; do
 *     micromamba create -y -p ~/k8s-all/$v -c conda-forge kubernetes-server=$v
 *   done
 *   npx tsx scripts/kubernetes-versions.ts ~/k8s-all/1.*.?/bin
 */
import { execFileSync } from 'node:child_process';
import fs from 'node:fs';
import os from 'node:os';
import path from 'node:path';
import { structNamed, type Shape } from '../src/kubernetes/schema';
import { KINDS } from '../src/kubernetes/schema.generated';
import {
  definitionOf,
  getText,
  readDefinitions,
  servedKinds,
  versionOf,
  type Definition,
} from './api-server';

interface Differences {
  readonly lacks: Set<string>;
  readonly gated: Map<string, string>;
}

const CONTROL_PLANE = path.join(__dirname, '..', 'test', 'cluster', 'bin', 'control-plane');

/** A field's description usually names its gate. These name none, or one that holds only for a value or a child. */
const GATES: Readonly<Record<string, string | null>> = {
  'AutoscalingV1HorizontalPodAutoscalerSpec.minReplicas': null,
  'AutoscalingV2HorizontalPodAutoscalerSpec.minReplicas': null,
  'CELDeviceSelector.expression': null,
  'ClusterTrustBundleProjection.name': null,
  'ClusterTrustBundleProjection.optional': null,
  'Container.restartPolicyRules': 'ContainerRestartRules',
  'CustomResourceDefinitionVersion.selectableFields': 'CustomResourceFieldSelectors',
  'FileKeySelector.key': null,
  'Lifecycle.stopSignal': 'ContainerStopSignals',
  'LifecycleHandler.sleep': 'PodLifecycleSleepAction',
  'PersistentVolumeClaimSpec.dataSourceRef': null,
  'PersistentVolumeClaimSpec.resources': null,
  'PodSecurityContext.seLinuxChangePolicy': 'SELinuxChangePolicy',
  'PodSecurityContext.supplementalGroups': null,
  'ScopedResourceSelectorRequirement.scopeName': null,
  'Volume.image': 'ImageVolume',
  'VolumeMount.recursiveReadOnly': 'RecursiveReadOnlyMounts',
};

function readServer(): Differences {
  const definitions = readDefinitions();
  const gatesOff = [
    ...getText('/metrics').matchAll(/^kubernetes_feature_enabled\{name="(\w+)",stage="(?:ALPHA|BETA)"} 0$/gm),
  ].map(([, name = '']) => name);
  const found: Differences = { lacks: new Set(), gated: new Map() };
  const compared = new Set<string>();

  const compare = (shape: Shape, definition: Definition | undefined, field: string): void => {
    if (shape.form === 'list') return compare(shape.of, definition?.items, field);
    if (shape.form === 'map') return compare(shape.of, definition?.additionalProperties, field);
    if (shape.form === 'choice' && definition?.enum) {
      for (const choice of shape.choices)
        if (choice && !definition.enum.includes(choice)) found.lacks.add(`${field}=${choice}`);
    }
    if (shape.form === 'struct')
      compareStruct(shape.name, definition?.$ref?.replace('#/definitions/', '') ?? '');
  };

  const compareStruct = (type: string, id: string): void => {
    const properties = definitions[id]?.properties;
    if (!properties || compared.size === compared.add(`${type} ${id}`).size) return;
    const { fields } = structNamed(type);
    for (const [name, shape] of fields) {
      // What a server reports is not written by users.
      if (name === 'status' && shape.form === 'struct') continue;
      const field = `${type}.${name}`;
      const words = properties[name]?.description?.split(/\W+/) ?? [];
      const gate = gatesOff.find((each) => (field in GATES ? GATES[field] === each : words.includes(each)));
      if (!properties[name]) found.lacks.add(field);
      else if (gate) found.gated.set(field, gate);
      compare(shape, properties[name], field);
    }
  };

  const served = new Set(servedKinds().map(({ apiVersion, kind }) => `${apiVersion}/${kind}`));
  for (const [apiVersion = '', kind = '', , type = ''] of KINDS.map((line) => line.split(' '))) {
    if (served.has(`${apiVersion}/${kind}`)) compareStruct(type, definitionOf(definitions, apiVersion, kind));
    else found.lacks.add(`${apiVersion}/${kind}`);
  }
  return found;
}

function withServer(folder: string): [minor: number, Differences] {
  const dir = fs.mkdtempSync(path.join(os.tmpdir(), 'berth-versions-'));
  const env = {
    ...process.env,
    API_ONLY: '1',
    K8S_BIN: [folder, process.env.K8S_BIN].filter(Boolean).join(path.delimiter),
  };
  try {
    process.env.KUBECONFIG = execFileSync(CONTROL_PLANE, ['up', dir], { env, encoding: 'utf8' }).trim();
    return [Number(versionOf().split('.')[1]), readServer()];
  } finally {
    execFileSync(CONTROL_PLANE, ['down', dir]);
    fs.rmSync(dir, { recursive: true, force: true });
  }
}

/** In order of age, so that each name is left with the last version that it holds for. */
const servers = process.argv
  .slice(2)
  .map(withServer)
  .sort(([a], [b]) => a - b);

function table(
  name: string,
  type: string,
  entriesOf: (minor: number, found: Differences) => string[][],
): string[] {
  const entries = new Map(
    servers.flatMap(([minor, found]) => entriesOf(minor, found)).map(([key, value]) => [key, value]),
  );
  const lines = [...entries].map(([key, value]) => `  '${key}': ${value},`).sort();
  return [`export const ${name}: Readonly<Record<string, ${type}>> = {`, ...lines, '};'];
}

fs.writeFileSync(
  path.join(__dirname, '..', 'src', 'kubernetes', 'versions.generated.ts'),
  [
    `// Generated by scripts/kubernetes-versions.ts from Kubernetes ${servers.map(([minor]) => `1.${minor}`).join(', ')}. Do not edit.`,
    `export const OLDEST_MINOR = ${servers[0]?.[0]};`,
    '/** The first minor version that has a kind, field or value. */',
    ...table('ADDED_IN', 'number', (minor, { lacks }) => [...lacks].map((name) => [name, `${minor + 1}`])),
    "/** A field's feature gate, and the last minor version in which that is off by default. */",
    ...table('GATED_UNTIL', 'readonly [string, number]', (minor, { gated }) =>
      [...gated].map(([name, gate]) => [name, `['${gate}', ${minor}]`]),
    ),
    '',
  ].join('\n'),
);

import type { Finding } from '../../../base/diagnostics/finding';
import type { ClusterConfig, NodePool } from '../../schemas/cluster';
import { DEFAULT_NAMESPACE } from '../../schemas/common';
import { slugOf, type ResourceConfig } from '../../schemas/resource';
import { memoize, remember } from '../../../base/values/memo';
import { oncePer } from '../../../base/values/once';
import { deepEqual, isWrittenAlike } from '../../../base/values/json';
import { canJudgeRest } from '../documents/dropped-fields';
import { hasDroppedField, type Located } from '../documents/documents';
import type { Layer, MergedResource } from '../layers/layer';
import { mergeLayers } from '../layers/merge';
import { componentsOf, hasComponents, type MergedComponent } from './components';
import { mountedFiles, type FileReader, type MountedFile } from './mounts';
import { poolFindings } from './pool-choice';
import { specFindings } from './spec-rules';
import { layersOn, stackOn } from './stack';
import { usableSpec } from './usable-fields';

export { layersOn, type Layer, type MergedResource };

/** A merged resource with its pool and files looked up. Clusters on which it is the same share one. */
export interface ResolvedResource extends MergedResource {
  /** Without its `nodes`, which differ between clusters and change no object. */
  readonly pool?: NodePool;
  readonly files: readonly MountedFile[];
  /** Its workers and jobs. */
  readonly components?: readonly ResolvedComponent[];
}

export interface ResolvedComponent extends MergedComponent, ResolvedResource {}

export interface Resolution {
  readonly resource: ResolvedResource;
  readonly findings: readonly Finding[];
  /** False if its objects would be wrong, so that checking them would only repeat a finding in other words. */
  readonly sound: boolean;
}

/** One set of layers, and the resolved forms that it has taken so far. */
interface Variant {
  readonly merged: MergedResource;
  readonly findings: readonly Finding[];
  readonly resolved: ResolvedResource[];
}

const variantsByDocument = new WeakMap<Located<ResourceConfig>, Variant[]>();

const poolsByText = memoize((text) => JSON.parse(text) as NodePool);

/** Pools that differ only in their nodes become one object, so that they can be compared by identity. */
const withoutNodes = oncePer((pool: NodePool) => poolsByText(JSON.stringify({ ...pool, nodes: undefined })));

export function mergeOn(resource: Located<ResourceConfig>, cluster: Located<ClusterConfig>): MergedResource {
  return variantFor(resource, layersOn(resource, cluster)).merged;
}

export function resolveResource(
  declared: Located<ResourceConfig>,
  cluster: Located<ClusterConfig>,
  readFile: FileReader,
): Resolution {
  const stack = stackOn(declared, cluster);
  const variant = variantFor(declared, stack.layers);
  const { merged } = variant;
  const isCheckable =
    stack.isComplete &&
    (stack.dropped.length === 0 || canJudgeRest(stack, merged)) &&
    !hasDroppedField(cluster, 'defaults', 'labels');
  const findings = isCheckable ? [...stack.findings, ...variant.findings] : [...stack.findings];

  const poolOf = (owner: MergedResource): NodePool | undefined => {
    const poolName = owner.spec.hosting?.nodePool;
    if (poolName === undefined) return undefined;
    const pool = cluster.value.nodePools?.find(({ name }) => name === poolName);
    if (stack.isComplete && !hasDroppedField(stack, 'overrides', 'clusters', 'use'))
      findings.push(...poolFindings(owner, poolName, pool, cluster));
    return pool && withoutNodes(pool);
  };
  const pool = poolOf(merged);
  const files = mountedFiles(merged, readFile, stack.isComplete ? findings : []);
  const components = hasComponents(merged.spec)
    ? componentsOf(merged).map((each) => ({ ...each, pool: poolOf(each), files }))
    : undefined;

  const found = { pool, files, components };
  const resource =
    variant.resolved.find((known) => haveSamePoolsAndFiles(known, found)) ??
    remember(variant.resolved, { pool, files, components, ...merged });
  // A resource is still checked if its pool or a file is missing, so that its other mistakes are found.
  return { resource, findings, sound: isCheckable && variant.findings.length === 0 };
}

/** Whether two resolved forms of a document give the same objects, although other lines may have set their fields. */
export function giveSameObjects(a: ResolvedResource, b: ResolvedResource): boolean {
  return a.spec === b.spec && haveSamePoolsAndFiles(a, b);
}

type PoolsAndFiles = Pick<ResolvedResource, 'pool' | 'files' | 'components'>;

function haveSamePoolsAndFiles(a: PoolsAndFiles, b: PoolsAndFiles): boolean {
  return (
    a.pool === b.pool &&
    deepEqual(a.files, b.files) &&
    (a.components?.every(({ pool }, index) => pool === b.components?.[index]?.pool) ?? true)
  );
}

function variantFor(declared: Located<ResourceConfig>, layers: readonly Layer[]): Variant {
  let variants = variantsByDocument.get(declared);
  if (!variants) variantsByDocument.set(declared, (variants = []));
  const known = variantWith(layers, variants, hasSameFields);
  if (known) return known;

  // Clusters often write the same defaults. Their layers stay apart, so that each finding names its own cluster's line.
  const spec =
    variantWith(layers, variants, saysTheSame)?.merged.spec ??
    usableSpec(mergeLayers(layers.map((layer) => layer.fields)), layers);
  const namespace = spec.namespace ?? DEFAULT_NAMESPACE;
  const merged = { slug: slugOf(declared.value), name: declared.value.name, namespace, spec, layers };
  return remember(variants, { merged, findings: specFindings(merged), resolved: [] });
}

function variantWith(
  layers: readonly Layer[],
  variants: readonly Variant[],
  isMatch: (a: Layer, b: Layer) => boolean,
): Variant | undefined {
  for (const variant of variants) {
    const known = variant.merged.layers;
    if (known.length === layers.length && known.every((layer, at) => isMatch(layer, layers[at] as Layer)))
      return variant;
  }
  return undefined;
}

function hasSameFields(a: Layer, b: Layer): boolean {
  return a.fields === b.fields;
}

function saysTheSame(a: Layer, b: Layer): boolean {
  return a.kind === b.kind && isWrittenAlike(a.fields, b.fields);
}

import type { Finding } from '../../diagnostics/finding';
import { atKey, below, type SourceLocation } from '../../diagnostics/location';
import { makes } from '../../schemas/derived';
import { replicaRange } from '../../schemas/hosting';
import type { GeneratedKind, ResourceConfig, ResourceFields, ResourceSpec } from '../../schemas/resource';
import { own } from '../../values/json';
import { droppedFields } from '../documents/dropped-fields';
import type { Located } from '../documents/documents';
import { mergeLayers } from '../layers/merge';
import type { Config } from '../documents/load';
import type { Layer } from '../layers/layer';
import { layersOn } from '../resolve/resolve';
import { runsOn } from '../documents/targets';
import { nothingToClear } from './empty-values';

/** Fields that would do nothing on any cluster. Each was written for a reason, so it is not dropped in silence. */
export function noEffectFindings(config: Config): Finding[] {
  const findings = config.clusters.flatMap(({ value, location }) =>
    namesWithoutValue(value.defaults).map((name) => envWithoutValue(name, below(location, 'defaults'))),
  );
  if (config.clusters.some((cluster) => cluster.dropped.length > 0)) return findings;
  for (const resource of config.resources) {
    if (!mayHaveNoEffect(resource.value) || config.mayBeLost('Cluster')) continue;
    for (const finding of findingsFor(resource, config)) findings.push(finding);
  }
  return findings;
}

function mayHaveNoEffect(resource: ResourceConfig): boolean {
  const needs = (fields: ResourceFields | null): boolean =>
    fields?.patches != null || namesWithoutValue(fields).length > 0;
  return (
    needs(resource) || (resource.overrides !== undefined && Object.values(resource.overrides).some(needs))
  );
}

function findingsFor(resource: Located<ResourceConfig>, config: Config): Finding[] {
  const stacks = config.clusters
    .filter((cluster) => runsOn(resource.value.clusters, cluster.value))
    .map((cluster) => layersOn(resource, cluster));
  const dropped = droppedFields(resource);
  if (dropped.includes('clusters') || dropped.includes('overrides')) return [];
  // The resource's own layer may have lost the name that an override clears.
  const lostEnv = dropped.includes('env');
  const layers = new Map(stacks.flat().map((layer) => [layer.fields, layer]));
  return [...layers.values()]
    .filter((layer) => layer.kind !== 'defaults')
    .flatMap(({ kind: layerKind, fields, location }) => {
      const position = (stack: Layer[]): number => stack.findIndex((layer) => layer.fields === fields);
      const withLayer = stacks.filter((stack) => position(stack) >= 0);
      const earlier = withLayer.flatMap((stack) => stack.slice(0, position(stack)));
      const specs = withLayer.map((stack) => mergeLayers(stack.map((layer) => layer.fields)));
      const isUsed = (kind: GeneratedKind): boolean =>
        dropped.length > 0 || specs.some((spec) => asksFor(spec, kind));
      return [
        ...(lostEnv && layerKind === 'override' ? [] : namesWithoutValue(fields))
          .filter((name) => !earlier.some((layer) => own(layer.fields.env, name) !== undefined))
          .map((name) => envWithoutValue(name, location)),
        ...(Object.keys(fields.patches ?? {}) as GeneratedKind[])
          .filter((kind) => fields.patches?.[kind] != null && !isUsed(kind))
          .map((kind) => nothingToPatch(kind, location)),
      ];
    });
}

/** Also true while the resource is stopped, or its ingress has a mistake that is reported elsewhere. */
function asksFor(spec: ResourceSpec, kind: GeneratedKind): boolean {
  if (kind === 'Ingress') return spec.ingress !== undefined;
  return makes(spec, kind) || (kind === 'HorizontalPodAutoscaler' && replicaRange(spec.hosting).stopped);
}

function namesWithoutValue(fields: ResourceFields | null | undefined): string[] {
  const names: string[] = [];
  for (const name in fields?.env) if (fields.env[name] === null) names.push(name);
  return names;
}

function envWithoutValue(name: string, layer: SourceLocation): Finding {
  return { ...nothingToClear(name), location: atKey(below(layer, 'env', name)) };
}

function nothingToPatch(kind: GeneratedKind, layer: SourceLocation): Finding {
  return {
    code: 'invalid-value',
    location: atKey(below(layer, 'patches', kind)),
    message: `This resource has no ${kind} to patch.`,
    hint: `Remove the patch, or set the field that makes a ${kind}. Entries of "objects" are edited in place.`,
  };
}

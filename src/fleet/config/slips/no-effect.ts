import type { Finding } from '../../../base/diagnostics/finding';
import { atKey, below, type SourceLocation } from '../../../base/diagnostics/location';
import { COMPONENT_GROUPS, DEFAULTS_OF } from '../../schemas/components';
import { makes } from '../../schemas/derived';
import { replicaRange } from '../../schemas/hosting';
import type { GeneratedKind, ResourceConfig, ResourceFields, ResourceSpec } from '../../schemas/resource';
import { quote } from '../../../base/diagnostics/words';
import { getIn, own, type JsonObject } from '../../../base/values/json';
import { isDeletion } from '../layers/keyed-lists';
import { droppedFields } from '../documents/dropped-fields';
import { mergeLayers } from '../layers/merge';
import type { Config, Declared } from '../documents/load';
import { isShared, layerId, type Layer } from '../layers/layer';
import { usersOf } from '../documents/profiles';
import { nothingToClear } from './empty-values';
import { stacksOf } from './sections';

/** Fields that would do nothing on any cluster. Each was written for a reason, so it is not dropped in silence. */
export function noEffectFindings(config: Config): Finding[] {
  const findings = config.clusters.flatMap(({ value, location, own: written, parent }) =>
    namesWithoutValue((written?.value ?? value).defaults)
      .filter((name) => own(parent?.value.defaults?.env, name) === undefined)
      .map((name) => envWithoutValue(name, below(location, 'defaults'))),
  );
  if (config.clusters.some((cluster) => cluster.dropped.length > 0)) return findings;
  for (const resource of config.resources) {
    if (!mayHaveNoEffect(resource.value) || config.mayBeLost('Cluster')) continue;
    for (const finding of findingsFor(resource, [resource], config)) findings.push(finding);
  }
  for (const profile of config.profiles) {
    if (!mayHaveNoEffect(profile.value) || config.mayBeLost('Cluster') || config.mayBeLost('Resource'))
      continue;
    findings.push(...findingsFor(profile, usersOf(profile, config.resources), config));
  }
  return findings;
}

function mayHaveNoEffect(resource: ResourceFields & Pick<ResourceConfig, 'overrides'>): boolean {
  const needs = (fields: ResourceFields | null): boolean =>
    fields?.patches != null ||
    fields?.objects?.some(isDeletion) ||
    namesWithoutValue(fields).length + componentNamesWithoutValue(fields).length > 0;
  return (
    needs(resource) || (resource.overrides !== undefined && Object.values(resource.overrides).some(needs))
  );
}

/** For the layers that are written in a resource or in a profile, as they apply to `users`. */
function findingsFor(
  owner: Declared<unknown>,
  users: readonly Declared<ResourceConfig>[],
  config: Config,
): Finding[] {
  const stacks = users.flatMap((resource) => stacksOf(resource, config)).map(({ layers }) => layers);
  const dropped = droppedFields(owner);
  const droppedInProfiles = users.flatMap(({ profiles = [] }) => profiles.flatMap(droppedFields));
  if (['clusters', 'overrides', 'use'].some((field) => dropped.includes(field))) return [];
  const written = stacks.flat().filter(({ location }) => location.origin === owner.document);
  return [...new Map(written.map((layer) => [layerId(layer), layer]))].flatMap(([id, layer]) => {
    const { fields, location } = layer;
    const position = (stack: Layer[]): number => stack.findIndex((other) => layerId(other) === id);
    const withLayer = stacks.filter((stack) => position(stack) >= 0);
    const earlier = withLayer.flatMap((stack) => stack.slice(0, position(stack)));
    // An earlier layer may have lost the name that this one clears.
    const lostEnv =
      (dropped.includes('env') && layer.key !== undefined) ||
      droppedInProfiles.some((field) => field === 'env' || field === 'overrides');
    const isUsed = (kind: GeneratedKind): boolean =>
      isShared(layer) ||
      dropped.length + droppedInProfiles.length > 0 ||
      withLayer.some((stack) => asksFor(mergeLayers(stack.map((other) => other.fields)), kind));
    return [
      ...(lostEnv ? [] : namesWithoutValue(fields))
        .filter((name) => !earlier.some((other) => own(other.fields.env, name) !== undefined))
        .map((name) => envWithoutValue(name, location)),
      ...(lostEnv ||
      isShared(layer) ||
      dropped.includes('env') ||
      COMPONENT_GROUPS.some((group) => dropped.includes(group) || dropped.includes(DEFAULTS_OF[group]))
        ? []
        : componentNamesWithoutValue(fields)
      )
        .filter(
          ([group, key, name]) =>
            !withLayer
              .flat()
              .some((other) =>
                [[], [DEFAULTS_OF[group]], [group, key]].some(
                  (at) => getIn(other.fields, [...at, 'env', name]) != null,
                ),
              ),
        )
        .map(([group, key, name]) => envWithoutValue(name, below(location, group, key))),
      ...(isShared(layer) || dropped.length + droppedInProfiles.length > 0
        ? []
        : idleDeletions(layer, earlier)),
      ...(Object.keys(fields.patches ?? {}) as GeneratedKind[])
        .filter((kind) => fields.patches?.[kind] != null && !isUsed(kind))
        .map((kind) => nothingToPatch(kind, location)),
    ];
  });
}

/** Also true while the resource is stopped, or its route has a mistake that is reported elsewhere. */
function asksFor(spec: ResourceSpec, kind: GeneratedKind): boolean {
  if (kind === 'Ingress') return spec.ingress !== undefined;
  if (kind === 'HTTPRoute') return spec.httpRoute !== undefined;
  return makes(spec, kind) || (kind === 'HorizontalPodAutoscaler' && replicaRange(spec.hosting).stopped);
}

function namesWithoutValue(fields: ResourceFields | null | undefined): string[] {
  const names: string[] = [];
  for (const name in fields?.env) if (fields.env[name] === null) names.push(name);
  return names;
}

function componentNamesWithoutValue(
  fields: ResourceFields | null,
): (readonly [group: 'workers' | 'jobs', key: string, name: string])[] {
  return COMPONENT_GROUPS.flatMap((group) =>
    Object.entries(fields?.[group] ?? {}).flatMap(([key, component]) =>
      namesWithoutValue(component).map((name) => [group, key, name] as const),
    ),
  );
}

function envWithoutValue(name: string, layer: SourceLocation): Finding {
  return { ...nothingToClear(name), location: atKey(below(layer, 'env', name)) };
}

/** If the object has a new name, it now reaches the clusters that were to go without it. */
function idleDeletions({ fields, location }: Layer, earlier: readonly Layer[]): Finding[] {
  const nameOf = (object: JsonObject): string =>
    `${String(object.kind)} ${quote(String(getIn(object, ['metadata', 'name'])))}`;
  const objects = fields.objects ?? [];
  if (!objects.some(isDeletion)) return [];
  const known = new Set(earlier.flatMap((layer) => layer.fields.objects ?? []).map(nameOf));
  return objects.flatMap((object, index): Finding | [] =>
    isDeletion(object) && !known.has(nameOf(object))
      ? {
          code: 'unknown-reference',
          severity: 'warning',
          location: below(location, 'objects', index),
          message: `No earlier layer has ${nameOf(object)} under "objects", so this deletes nothing.`,
          hint: 'If the object has a new name, write that. A generated object goes with its field, as in service: false.',
        }
      : [],
  );
}

function nothingToPatch(kind: GeneratedKind, layer: SourceLocation): Finding {
  return {
    code: 'invalid-value',
    location: atKey(below(layer, 'patches', kind)),
    message: `This resource has no ${kind} to patch.`,
    hint: `Remove the patch, or set the field that makes a ${kind}. Entries of "objects" are edited in place.`,
  };
}

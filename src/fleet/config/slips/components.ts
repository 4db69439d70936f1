import type { Finding } from '../../../base/diagnostics/finding';
import { atKey, below } from '../../../base/diagnostics/location';
import { nearest } from '../../../base/diagnostics/suggest';
import { quote } from '../../../base/diagnostics/words';
import { deepEqual, getIn, isEmpty } from '../../../base/values/json';
import type { ComponentId } from '../../../inputs/stored/component-labels';
import { COMPONENT_GROUPS, DEFAULTS_OF, NOUN_OF } from '../../schemas/components';
import type { ResourceConfig } from '../../schemas/resource';
import type { Config } from '../documents/load';
import { layerId, type Layer } from '../layers/layer';
import { layersAt } from '../resolve/components';
import { stacksOf } from './sections';

/** An entry with one of these says what it runs, so it is meant as a worker or job of its own. */
const DEFINING_FIELDS = ['name', 'command', 'args', 'image', 'container', 'processes'];

/** With one of these too, an entry may run the resource's command on purpose. */
const PURPOSEFUL_FIELDS = [...DEFINING_FIELDS, 'env', 'schedule', 'selector'];

/** Reports an entry that was meant to change a worker or job, and adds one instead. */
export function strayComponentFindings(config: Config): Finding[] {
  if (config.invalid.length > 0) return [];
  const isInAnOverride = ({ overrides }: Pick<ResourceConfig, 'overrides'>): boolean =>
    Object.values(overrides ?? {}).some((fields) => hasAny(fields, COMPONENT_GROUPS));
  const profiles = new Set(config.profiles.flatMap(({ value }) => (isInAnOverride(value) ? value.name : [])));
  return config.resources.flatMap((resource) => {
    const { value } = resource;
    const isInAProfile = value.use?.some((name) => profiles.has(name));
    if (!isInAProfile && !hasAny(value, COMPONENT_GROUPS) && !isInAnOverride(value)) return [];
    const stacks = stacksOf(resource, config).map(({ layers }) => layers);
    const layers = [...new Map(stacks.flat().map((layer) => [layerId(layer), layer])).values()];
    const misspelt = layers
      .filter(({ location }) => location.origin === resource.document)
      .flatMap((layer) => misspeltIn(layer, layers));
    const isNew = ({ location: { origin, path } }: Finding): boolean =>
      !misspelt.some(({ location }) => location.origin === origin && deepEqual(location.path, path));
    return [...misspelt, ...stacks.flatMap((stack) => leftOverIn(stack, value.name)).filter(isNew)];
  });
}

/** An override that adjusts a worker or job outlives its removal, and would then run a copy of the main container. */
function leftOverIn(stack: readonly Layer[], resourceName: string): Finding[] {
  return COMPONENT_GROUPS.flatMap((group) => {
    const keys = stack.flatMap(({ key, fields }) =>
      key === undefined ? [] : Object.keys(fields[group] ?? {}),
    );
    return [...new Set(keys)].flatMap((key): Finding | [] => {
      const entries = layersAt(stack, [group, key]);
      const [first] = entries;
      if (first?.key === undefined || isEmpty(first.fields)) return [];
      const all = [...layersAt(stack, [DEFAULTS_OF[group]]), ...entries];
      if (all.some(({ fields }) => saysWhatItRuns(fields))) return [];
      const mayBeMeant = all.some(({ fields }) => hasAny(fields, PURPOSEFUL_FIELDS));
      if (mayBeMeant && hasPrecedent(stack, { group, key })) return [];
      const noun = NOUN_OF[group];
      return {
        code: 'unknown-reference',
        severity: mayBeMeant ? 'warning' : 'error',
        location: atKey(first.location),
        message: `${quote(resourceName)} has no ${noun} ${quote(key)} for this override to change, so the override adds one that runs the resource's own command.`,
        hint: `Remove it here too, or give the ${noun} its "command" or "args".`,
      };
    });
  });
}

/** Whether an entry outside the overrides runs the resource's command too, or has this key with another number. */
function hasPrecedent(stack: readonly Layer[], { group, key }: ComponentId): boolean {
  const others = stack.flatMap((layer) =>
    layer.key === undefined ? Object.keys(layer.fields[group] ?? {}) : [],
  );
  return others.some((other) => {
    const entries = layersAt(stack, [group, other]);
    if (other === key || entries.length === 0) return false;
    return differOnlyInNumbers(other, key) || !entries.some(({ fields }) => saysWhatItRuns(fields));
  });
}

/** Keys such as shard-1 and shard-2 are told apart by their numbers. */
function differOnlyInNumbers(a: string, b: string): boolean {
  return a.replace(/[\d-]/g, '') === b.replace(/[\d-]/g, '');
}

export function saysWhatItRuns(entry: unknown): boolean {
  return hasAny(entry, DEFINING_FIELDS);
}

function hasAny(entry: unknown, fields: readonly string[]): boolean {
  return fields.some((field) => getIn(entry, [field]) != null);
}

/** A misspelt key adds a second worker or job, and leaves the one that was meant as it is. */
function misspeltIn(layer: Layer, layers: readonly Layer[]): Finding[] {
  return COMPONENT_GROUPS.flatMap((group) => {
    const elsewhere = layers.flatMap((other) =>
      other === layer
        ? []
        : Object.keys(other.fields[group] ?? {}).filter((key) => other.fields[group]?.[key]),
    );
    const here = Object.keys(layer.fields[group] ?? {});
    return here.flatMap((key): Finding | [] => {
      const entry = layer.fields[group]?.[key];
      if (elsewhere.includes(key) || saysWhatItRuns(entry)) return [];
      const candidates = elsewhere.filter(
        (other) => !here.includes(other) && !differOnlyInNumbers(other, key),
      );
      const meant = nearest(key, candidates);
      const noun = NOUN_OF[group];
      if (meant === undefined)
        return entry === null && layer.key !== undefined ? nothingToDrop(layer, { group, key }) : [];
      return {
        code: 'unknown-reference',
        // An override that only sizes an entry cannot be meant to add it.
        severity: entry && layer.key !== undefined && !hasAny(entry, PURPOSEFUL_FIELDS) ? 'error' : 'warning',
        location: atKey(below(layer.location, group, key)),
        message: entry
          ? `This adds the ${noun} ${quote(key)}, with no command of its own, and leaves ${quote(meant)} as it is.`
          : `There is no ${noun} ${quote(key)} to drop, so ${quote(meant)} still runs.`,
        hint: `Did you mean ${quote(meant)}?`,
      };
    });
  });
}

/** If what it dropped has a new name, that now runs on the override's clusters. */
function nothingToDrop({ location }: Layer, { group, key }: ComponentId): Finding {
  const noun = NOUN_OF[group];
  return {
    code: 'unknown-reference',
    severity: 'warning',
    location: atKey(below(location, group, key)),
    message: `There is no ${noun} ${quote(key)} to drop.`,
    hint: `If the ${noun} has a new name, write that. Otherwise remove this line.`,
  };
}

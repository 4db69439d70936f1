import type { Finding } from '../diagnostics/finding';
import { below, formatPlace, type Place } from '../diagnostics/place';
import { quote } from '../diagnostics/words';
import { slugOf } from '../model/resource';
import type { RoutingTableConfig } from '../model/routing-table';
import type { Placed } from './documents';
import type { Config } from './load';

/** A finding for each item that has the name of an earlier one. */
export function duplicatesIn<T>(
  items: readonly T[],
  noun: string,
  nameOf: (item: T) => string,
  placeOf: (item: T, index: number) => Place,
  hint: string = 'Rename or remove one of them.',
): Finding[] {
  const firstIndex = new Map<string, number>();
  const findings: Finding[] = [];
  items.forEach((item, index) => {
    const name = nameOf(item);
    const first = firstIndex.get(name);
    if (first === undefined) return void firstIndex.set(name, index);
    const message = `There is already a ${noun} ${quote(name)}, at ${formatPlace(placeOf(items[first] as T, first))}.`;
    findings.push({ code: 'duplicate', place: placeOf(item, index), message, hint });
  });
  return findings;
}

export function duplicateNames({ clusters, resources, tables }: Config): Finding[] {
  return [
    duplicatesIn(
      clusters,
      'cluster',
      ({ value }) => value.name,
      ({ place }) => below(place, 'name'),
    ),
    duplicatesIn(
      resources,
      'resource with the slug',
      ({ value }) => slugOf(value),
      ({ value, place }) => below(place, value.slug === undefined ? 'name' : 'slug'),
      'Remove one of them, or give it a "slug" of its own.',
    ),
    ...clusters.map(({ value, place }) =>
      duplicatesIn(value.nodePools ?? [], 'node pool', nameOf, (_, index) =>
        below(place, 'nodePools', index, 'name'),
      ),
    ),
    ...tables.map(duplicateRunners),
  ].flat();
}

export function duplicateRunners({ value, place }: Placed<RoutingTableConfig>): Finding[] {
  return duplicatesIn(value.runners ?? [], 'runner', nameOf, (_, index) =>
    below(place, 'runners', index, 'name'),
  );
}

function nameOf(item: { name: string }): string {
  return item.name;
}

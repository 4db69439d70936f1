import { addTo } from '../../values/collections';
import { oncePer } from '../../values/once';
import type { Member } from './member';

/** Sets of members that cannot get in each other's way, so that each can be judged alone. */
export const independentParts = oncePer((members: readonly Member[]): readonly (readonly Member[])[] =>
  connected(members, (member) => [...member.rooms, ...tiesOf(member)]),
);

/** Sets of members that constraints tie together. */
export const tiedSets = oncePer((members: readonly Member[]): readonly (readonly Member[])[] =>
  connected(members, tiesOf),
);

/** Sets of members within which the order of placing matters. Between the sets it does not. */
export function orderedSets(members: readonly Member[]): Member[][] {
  const ordering = (member: Member): unknown[] => [
    ...member.seeks,
    ...member.spreads.map(({ term }) => term),
  ];
  const terms = new Set(members.flatMap(ordering));
  return connected(members, (member) => [
    ...ordering(member),
    ...member.countedBy.filter((term) => terms.has(term)),
  ]);
}

function tiesOf({ ports, claims, avoids, seeks, spreads, countedBy }: Member): unknown[] {
  return [
    ...ports.map(({ port }) => port),
    ...claims.map(({ identity }) => identity),
    ...avoids,
    ...seeks,
    ...spreads.map(({ term }) => term),
    ...countedBy,
  ];
}

/** Members are in one set if a chain of shared links joins them. */
function connected(members: readonly Member[], linksOf: (member: Member) => readonly unknown[]): Member[][] {
  const links = new Map(members.map((member) => [member, linksOf(member)]));
  const holders = new Map<unknown, Member[]>();
  for (const [member, own] of links) for (const link of own) addTo(holders, link, member);
  const seen = new Set<Member>();
  const sets: Member[][] = [];
  for (const first of members) {
    if (seen.has(first)) continue;
    const set = new Set([first]);
    for (const member of set) {
      seen.add(member);
      for (const link of links.get(member) ?? []) {
        for (const other of holders.get(link) ?? []) set.add(other);
        holders.delete(link);
      }
    }
    sets.push([...set]);
  }
  return sets;
}

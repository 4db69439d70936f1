/** What Berth did not judge, as data and as the one line of a summary. */
import { compareText, count, listOf } from '../../base/diagnostics/words';
import { groupBy } from '../../base/values/collections';
import type { KindDeploys } from '../kinds/kind';
import type { Snapshot } from '../snapshot/snapshot';
import { oncePer } from '../../base/values/once';

const MOST_KINDS_NAMED = 5;

/** The kind of a gap that is a whole check, and not an object. */
export const RULE = 'Rule';

export interface Unseen {
  readonly kind: string;
  readonly count: number;
  /** Why, and how to let Berth see it. */
  readonly reason: string;
}

/** One thing that was not judged. Several clusters may have the same one. */
export interface Gap extends Omit<Unseen, 'count'> {
  readonly identity: string;
}

/** One entry for each kind and reason, the largest first. */
export function countGaps(gaps: readonly Gap[]): Unseen[] {
  return [...groupBy(gaps, ({ kind, reason }) => `${kind}\0${reason}`).values()]
    .map((group) => ({
      kind: group[0].kind,
      count: new Set(group.map(({ identity }) => identity)).size,
      reason: group[0].reason,
    }))
    .sort((a, b) => b.count - a.count || compareText(a.kind, b.kind));
}

/** The releases and syncs of which no object is in the model. */
export function unrendered(model: Snapshot): Gap[] {
  const marksFor = oncePer(
    (deploys: KindDeploys) =>
      new Set(model.objects.flatMap((each) => (each.isExternal ? [] : deploys.marksOn(each.root)))),
  );
  return model.withTrait('deploys').flatMap(({ traits: { deploys }, root, object, identity, isExternal }) => {
    if (!deploys || isExternal || deploys.marksOf(root).some((mark) => marksFor(deploys).has(mark)))
      return [];
    return {
      kind: object.kind,
      identity,
      reason: `not rendered: give Berth the output of ${deploys.renderer}`,
    };
  });
}

/** Undefined if everything was seen. */
export function unseenLine(unseen: readonly Unseen[] = []): string | undefined {
  const parts = [...groupBy(unseen, ({ reason }) => reason)].map(([reason, group]) => {
    const kinds = group
      .slice(0, MOST_KINDS_NAMED)
      .map((each) => (each.kind === RULE ? count(each.count, 'check') : `${each.count} ${each.kind}`));
    const more = group.length - kinds.length;
    return `${listOf(more > 0 ? [...kinds, count(more, 'more kind')] : kinds)} (${reason})`;
  });
  return parts.length > 0 ? `Not seen: ${parts.join('; ').replaceAll('\n', ' ')}.` : undefined;
}

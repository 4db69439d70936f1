import { callsIn } from '../reachability/calls';
import { referencesIn, type Reference } from '../snapshot/references';
import { subPathMountsOf } from '../snapshot/sub-paths';
import { hookOf } from '../snapshot/sync';
import { count } from '../../base/diagnostics/words';
import { groupBy } from '../../base/values/collections';
import { identityOfRef, isKind, refOf, type KubeObject, type ObjectRef } from '../../base/values/object';
import { oncePer } from '../../base/values/once';
import type { ClusterDiff } from './cluster-diff';
import { titleOf } from './title';

export type Use = Pick<Reference, 'from' | 'target' | 'keys' | 'isOptional'> & {
  /** Pods start without the key, with an empty folder in its place. */
  readonly isSubPath?: boolean;
};

const usesByTarget = oncePer(({ before, after }: ClusterDiff) => {
  // A Job that was there before has most likely finished, unless it is a hook, which runs again.
  const hasRun = ({ from: { object } }: Use): boolean =>
    isKind(object, 'batch', 'Job') && !hookOf(object) && before.find(refOf(object)) !== undefined;
  const mounts = after.running.flatMap((from) =>
    subPathMountsOf(from).map(({ target, ...key }) => ({ from, target, keys: [key], isSubPath: true })),
  );
  const calls = callsIn(after).flatMap(({ from, target, service }) =>
    target && !service ? { from, target } : [],
  );
  const uses: Use[] = [...referencesIn(after), ...mounts, ...calls];
  return groupBy(
    uses.filter((use) => !use.isOptional && !hasRun(use)),
    ({ target }) => identityOfRef(target),
  );
});

/** The uses that still need an object after the sync. */
export function usesOf(diff: ClusterDiff, ref: ObjectRef): readonly Use[] {
  return usesByTarget(diff).get(identityOfRef(ref)) ?? [];
}

/** `Deployment "web" and 2 other objects still use it`, for at least one use. */
export function stillUse(uses: readonly Use[], what: string): string {
  const [first, ...others] = new Set(uses.map(({ from }) => from.object));
  const title = titleOf(first as KubeObject);
  return others.length > 0
    ? `${title} and ${count(others.length, 'other object')} still use ${what}`
    : `${title} still uses ${what}`;
}

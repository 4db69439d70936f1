import { callsIn, type Call } from '../reachability/calls';
import { referencesIn, type Reference } from '../snapshot/references';
import { workloadsBehind } from '../snapshot/services';
import type { Snapshot } from '../snapshot/snapshot';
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
  const calls = callsIn(after).flatMap((call) =>
    needsLostService(call, before) ? { from: call.from, target: call.target } : [],
  );
  const uses: Use[] = [...referencesIn(after), ...mounts, ...calls];
  return groupBy(
    uses.filter((use) => !use.isOptional && !hasRun(use)),
    ({ target }) => identityOfRef(target),
  );
});

/** A word of a command may only look like an address, and a pod is often told the name of its own Service. */
function needsLostService(call: Call, before: Snapshot): call is Call & { target: ObjectRef } {
  const { from, target, service, host, isPortInDoubt, path } = call;
  const lost = target && !service && before.find(target);
  if (!lost || (isPortInDoubt && !path.includes('env'))) return false;
  const isAliased = from.pod.spec.hostAliases?.some(({ hostnames }) => hostnames?.includes(host));
  return !isAliased && !workloadsBehind(before, lost).some(({ identity }) => identity === from.identity);
}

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

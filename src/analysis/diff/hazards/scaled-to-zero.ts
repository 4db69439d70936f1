import { pauseOf, writtenReplicas } from '../../snapshot/replicas';
import type { Snapshot } from '../../snapshot/snapshot';
import { titleOf } from '../title';
import { termsFor } from '../wording';
import type { HazardRule } from './rule';

export const scaledToZero: HazardRule = ({ workloads, ...models }, wordings) => {
  const [wasLent, isLent] = [lentIn(models.before), lentIn(models.after)];
  return workloads.flatMap(({ before, after }) => {
    if (!before || before.isStopped || !after?.replicas || !after.isStopped) return [];
    // A new borrower scales the lender down only once it has pods, but a written 0 takes effect at once.
    const waitsForBorrower = after.isTakenOver && writtenReplicas(after.object) !== 0;
    if (isLent.has(after.identity) && (wasLent.has(after.identity) || waitsForBorrower)) return [];
    const pause = after.autoscaler && pauseOf(after.autoscaler.object);
    const remedy = pause ? `Remove ${pause.annotation}` : `Raise ${termsFor(after, wordings).replicas}`;
    return {
      object: after.object,
      message: `${titleOf(after.object)} is scaled to 0: all its pods stop.`,
      hint: `Check that nothing still calls it. ${remedy} to start it again.`,
    };
  });
};

/** The workloads whose pod template another one runs. */
function lentIn({ running }: Snapshot): Set<string> {
  return new Set(running.flatMap(({ lender }) => lender?.identity ?? []));
}

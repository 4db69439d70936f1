import { listOf } from '../../../base/diagnostics/words';
import { mountedClaims } from '../../snapshot/mounted-claims';
import { lastingContainers } from '../../snapshot/typed';
import { claimsLeftBy, isClaimDeleted, movesToEmptyClaims, startsEmpty, stepsForMoves } from '../claims-left';
import type { ClusterDiff } from '../cluster-diff';
import { movedClaims } from '../data-steps';
import { successorOf } from '../successors';
import { titleOf } from '../title';
import { stepsForClaims } from './immutable-field';
import type { Warning } from './rule';

/** Pods get new claims in place of their old ones, although no workload or claim is deleted. */
export function emptyVolumes(diff: ClusterDiff): Warning[] {
  return diff.objects.flatMap((each) => {
    const { object, action, workload, failsUnder } = each;
    const before = workload?.before;
    const after = before && action === 'keep' ? successorOf(before, diff) : workload?.after;
    if (!before || !after || (failsUnder.length > 0 && stepsForClaims(each, diff))) return [];
    const moves = movesToEmptyClaims(before, after, diff);
    if (moves.every(({ from }) => isClaimDeleted(from, before, diff))) return [];
    const message = `${startsEmpty(before, after)}${claimsLeftBy(before, diff)}`;
    return { object, message, hint: stepsForMoves(before, after, moves, diff) };
  });
}

/** Pods stop mounting a claim, and get no other in its place. */
export function unmountedVolumes(diff: ClusterDiff): Warning[] {
  return diff.workloads.flatMap(({ before, after }) => {
    if (!before || !after || before.isStopped || after.isStopped || after.kind.pods === 'run-to-completion')
      return [];
    const kept = mountedClaims(after).filter(({ path }) => path !== undefined);
    const replaced = movedClaims(before, after).map(({ from }) => from.name);
    const inUse = lastingContainers(before.pod.spec).flatMap(({ volumeMounts = [] }) => volumeMounts);
    const lost = mountedClaims(before).filter(
      (claim) =>
        inUse.some(({ name }) => name === claim.volume) &&
        !kept.some(({ name }) => name === claim.name) &&
        !replaced.includes(claim.name) &&
        !isClaimDeleted(claim, before, diff),
    );
    if (lost.length === 0) return [];
    return {
      object: after.object,
      message: `${titleOf(after.object)} no longer mounts a claim at ${listOf(lost.map(({ path }) => String(path)))}, so its pods start without that data.`,
      hint: 'Check that they no longer need it. The data stays in the claim.',
    };
  });
}

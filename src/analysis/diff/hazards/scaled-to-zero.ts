import { pauseOf } from '../../snapshot/replicas';
import { titleOf } from '../title';
import { termsFor } from '../wording';
import type { HazardRule } from './rule';

export const scaledToZero: HazardRule = ({ workloads, after: model }, wordings) => {
  const runByOthers = new Set(model.running.map(({ lender }) => lender?.identity));
  return workloads.flatMap(({ before, after }) => {
    if (!before || before.isStopped || !after?.replicas || !after.isStopped) return [];
    if (after.isTakenOver && runByOthers.has(after.identity)) return [];
    const pause = after.autoscaler && pauseOf(after.autoscaler.object);
    const remedy = pause ? `Remove ${pause.annotation}` : `Raise ${termsFor(after, wordings).replicas}`;
    return {
      object: after.object,
      message: `${titleOf(after.object)} is scaled to 0: all its pods stop.`,
      hint: `Check that nothing still calls it. ${remedy} to start it again.`,
    };
  });
};

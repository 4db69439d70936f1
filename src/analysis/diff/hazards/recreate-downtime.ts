import { isRecreate } from '../../snapshot/rollout';
import type { Workload } from '../../snapshot/workload';
import { refOf } from '../../../base/values/object';
import { recreateSteps } from '../remedies';
import type { ClusterDiff, ObjectDiff } from '../cluster-diff';
import { restartsFrom } from '../restarts';
import { namesOfTools } from '../sync-outcome';
import { titleOf } from '../title';
import { termsFor } from '../wording';
import type { HazardRule, Warning } from './rule';

interface Candidate extends Pick<ObjectDiff, 'recreatedBy'> {
  readonly before?: Workload;
  readonly after?: Workload;
  readonly restarts: boolean;
}

const OUTAGE = 'stops every pod before it starts a new one, whatever its disruption budget says';
const WAIT = 'Merge when it may be down for as long as a pod takes to start';
const FORCED_PLAN = 'Merge when it may be down, or add its successor under a new name first.';

export const recreateDowntime: HazardRule = (diff, wordings) =>
  candidatesIn(diff).flatMap(({ before, after, restarts, recreatedBy }): Warning | [] => {
    if (!before || !after || after.isStopped) return [];
    const { object } = after;
    const stopsNow = restarts && !before.isStopped;
    if (stopsNow && recreatedBy.length > 0) {
      const message = `${namesOfTools(recreatedBy)} will delete ${titleOf(object)} and make it anew: all its pods stop at once, whatever its disruption budget says.`;
      return { object, message, hint: FORCED_PLAN };
    }
    if (!isRecreate(after)) return [];
    const plan = `${WAIT}, or use ${termsFor(after, wordings).rollingStrategy}.`;
    if (isRecreate(before)) {
      const message = `${titleOf(object)} uses Recreate: this rollout ${OUTAGE}.`;
      return stopsNow ? { object, message, hint: plan } : [];
    }
    return {
      object,
      message: `${titleOf(object)} switches to Recreate: ${stopsNow ? 'this and ' : ''}each later rollout ${OUTAGE}.`,
      hint: [...(stopsNow ? [plan] : []), ...recreateSteps(object, after.source.kind !== 'manifests')],
    };
  });

/** Each workload that changes, or that another object's change is certain to restart. */
function candidatesIn(diff: ClusterDiff): Candidate[] {
  const candidates = new Map<Workload | undefined, Candidate>();
  for (const { workload, restartCauses, recreatedBy } of diff.objects) {
    if (workload)
      candidates.set(workload.after, { ...workload, restarts: restartCauses.length > 0, recreatedBy });
  }
  for (const { answer, workload: after } of diff.objects.flatMap((each) => restartsFrom(each, diff))) {
    if (answer !== 'yes' || !after) continue;
    const before = diff.before.findWorkload(refOf(after.object));
    candidates.set(after, { before, after, recreatedBy: [], ...candidates.get(after), restarts: true });
  }
  return [...candidates.values()];
}

import { getIn } from '../values/json';
import { mapOf, textOf } from '../values/loose';
import { groupOf, type ObjectRef } from '../values/object';
import type { SourcedObject } from './objects';

/** An Argo Rollout runs the pod template of the workload that its `workloadRef` names. */
export interface TemplateLoan {
  readonly lender: SourcedObject;
  /** The Rollout scales the lender to 0 once it has taken over. */
  readonly scalesDown: boolean;
}

/** Each loan, under both its Rollout and its lender. */
export function templateLoans(
  rollouts: readonly SourcedObject[],
  find: (ref: ObjectRef) => SourcedObject | undefined,
): ReadonlyMap<SourcedObject, TemplateLoan> {
  const loans = new Map<SourcedObject, TemplateLoan>();
  for (const rollout of rollouts) {
    const { apiVersion, kind, name, scaleDown } = mapOf(getIn(rollout.object, ['spec', 'workloadRef']));
    const lender = find({
      group: groupOf(textOf(apiVersion) ?? 'apps/v1'),
      kind: textOf(kind) ?? 'Deployment',
      namespace: rollout.namespace,
      name: textOf(name) ?? '',
    });
    if (!lender || lender === rollout) continue;
    const loan = { lender, scalesDown: scaleDown === 'onsuccess' || scaleDown === 'progressively' };
    loans.set(rollout, loan).set(lender, loan);
  }
  return loans;
}

import { getIn } from '../values/json';
import { mapOf, textOf } from '../values/loose';
import { groupOf } from '../values/object';
import type { ClusterModel } from './model';
import type { SourcedObject } from './objects';

/** An Argo Rollout runs the pod template of the workload that its `workloadRef` names. */
export interface TemplateLoan {
  readonly lender: SourcedObject;
  /** The Rollout scales the lender to 0 once it has taken over. */
  readonly scalesDown: boolean;
}

/** Each loan, under both its Rollout and its lender. */
export function templateLoans(model: ClusterModel): ReadonlyMap<SourcedObject, TemplateLoan> {
  const loans = new Map<SourcedObject, TemplateLoan>();
  for (const rollout of model.ofKind('argoproj.io', 'Rollout')) {
    const { apiVersion, kind, name, scaleDown } = mapOf(getIn(rollout.object, ['spec', 'workloadRef']));
    const lender = model.find({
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

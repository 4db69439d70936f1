import { defineRule } from '../../rule';
import { nameOf } from '../../wording';

export default defineRule({
  code: 'add-on-mistake',
  severity: 'warning',
  summary: 'An add-on will refuse, ignore or misread an object.',
  check(model, report) {
    for (const borrower of model.workloads) {
      const lender = borrower.lender && model.asWorkload(borrower.lender);
      const about = lender?.isTakenOver ? lender.autoscaler : undefined;
      if (!lender || !about || about.isExternal) continue;
      const { patches } = model.wordingOf(about);
      const where = patches ? `, in ${patches}.${about.object.kind}` : '';
      report({
        about,
        location: about.locate('spec', 'scaleTargetRef'),
        message: `${nameOf(about)} aims at ${nameOf(lender)}, which ${nameOf(borrower)} scales to 0, so it does not scale the pods that run.`,
        hint: borrower.autoscaler
          ? `Remove it, since ${nameOf(borrower)} has an autoscaler of its own.`
          : `Aim it at ${nameOf(borrower)}${where}.`,
      });
    }
  },
});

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
      report({
        about,
        location: about.locate('spec', 'scaleTargetRef'),
        message: `${nameOf(about)} aims at ${nameOf(lender)}, which ${nameOf(borrower)} scales to 0, so it does not scale the pods that run.`,
        hint: `Aim it at ${nameOf(borrower)}.`,
      });
    }
  },
});

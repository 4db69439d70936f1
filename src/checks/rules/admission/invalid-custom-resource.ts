import { definitionsOf } from '../../../cluster/definitions';
import type { Problem } from '../../../diagnostics/finding';
import { validateCustomResource } from '../../../kubernetes/custom-resources/validate';
import type { KubeObject } from '../../../values/object';
import { oncePer } from '../../../values/once';
import { defineRule } from '../../rule';
import { nameOf } from '../../wording';

/** Clusters share their objects, so each pair is judged once. */
const validatorFor = oncePer((definition: KubeObject) =>
  oncePer((object: KubeObject): readonly Problem[] => validateCustomResource(object, definition)),
);

export default defineRule({
  code: 'invalid-custom-resource',
  severity: 'error',
  summary: 'A custom resource does not fit its CustomResourceDefinition.',
  check(model, report) {
    for (const [groupKind, definition] of definitionsOf(model)) {
      const [group = '', kind = ''] = groupKind.split('/');
      for (const sourced of model.ofKind(group, kind)) {
        if (sourced.isExternal) continue;
        for (const { path, part, message, hint } of validatorFor(definition.object)(sourced.object)) {
          report({
            about: sourced,
            location: { ...sourced.locate(...path), ...(part && { part }) },
            message: `${nameOf(sourced)} does not fit its CRD: ${message}`,
            hint,
          });
        }
      }
    }
  },
});

import type { Report } from '../report';
import type * as k8s from '../types.generated';
import { finalizerProblem } from './metadata';

const POD_SECURITY = 'pod-security.kubernetes.io/';
const MODES = ['enforce', 'audit', 'warn'];
const LEVELS = ['privileged', 'baseline', 'restricted'];

export function checkNamespace({ metadata, spec }: k8s.Namespace, at: Report): void {
  at.field('spec', spec, ({ finalizers }) => at.names('finalizers', finalizers, finalizerProblem));
  for (const [key, value] of Object.entries(metadata?.labels ?? {})) {
    if (!key.startsWith(POD_SECURITY)) continue;
    const where = ['metadata', 'labels', key];
    const setting = key.slice(POD_SECURITY.length);
    if (MODES.includes(setting)) {
      at.choice(where, value ?? '', LEVELS);
    } else if (!MODES.some((mode) => setting === `${mode}-version`)) {
      at.failKey(
        where,
        `Pod Security has no label ${key}.`,
        'Use enforce, audit or warn, each with an optional -version.',
      );
    } else if (!/^(latest|v1\.(0|[1-9]\d*))$/.test(value ?? '')) {
      at.fail(where, `${key} must be a version.`, 'Write latest, or one such as v1.34.');
    }
  }
}

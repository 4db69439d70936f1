export const ERROR_CODES = [
  'syntax',
  'unknown-field',
  'invalid-value',
  'duplicate',
  'unknown-reference',
  'limit-exceeded',
  'unknown-node-pool',
  'unroutable-task',
  'pdb-unsatisfiable',
  'selector-overlap',
  'taint-not-tolerated',
  'pod-exceeds-node',
  'pool-over-capacity',
] as const;

export const WARNING_CODES = [
  'pdb-blocks-drain',
  'rollout-cannot-surge',
  'rolling-with-rwo-volume',
  'probe-port-unknown',
  'autoscaler-over-capacity',
  'autoscaler-without-request',
  'pool-without-selector',
  'unlikely-quantity',
  'secret-in-git',
  'application-too-large',
  'foreign-file',
  'shadowed-by-override',
] as const;

export type ErrorCode = (typeof ERROR_CODES)[number];
export type WarningCode = (typeof WARNING_CODES)[number];
export type Code = ErrorCode | WarningCode;
export type Severity = 'error' | 'warning';

export function severityOf(code: Code): Severity {
  return (WARNING_CODES as readonly Code[]).includes(code) ? 'warning' : 'error';
}

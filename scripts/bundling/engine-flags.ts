/**
 * V8 is tuned for long runs. In a run of seconds, it pays to optimise later and inline less, and to collect young
 * garbage on one thread. Flags change between versions of V8, so only those that were measured get any.
 */
const FLAGS_BY_VERSION: Readonly<Record<string, readonly string[]>> = {
  // Node.js 20.
  '11.3': [
    '--interrupt-budget=400000',
    '--max-inlined-bytecode-size-cumulative=100',
    '--semi-space-growth-factor=16',
    '--no-parallel-scavenge',
  ],
  // Node.js 22.
  '12.4': [
    '--invocation-count-for-turbofan=15000',
    '--max-inlined-bytecode-size-cumulative=100',
    '--no-parallel-scavenge',
  ],
  // Node.js 24. Its young generation would grow to 100 MB, which saves no time here.
  '13.6': [
    '--invocation-count-for-maglev=2000',
    '--invocation-count-for-turbofan=150000',
    '--max-inlined-bytecode-size-cumulative=100',
    '--semi-space-growth-factor=1',
    '--no-parallel-scavenge',
  ],
};

export function tuneEngine(load: NodeJS.Require): void {
  const flags = FLAGS_BY_VERSION[process.versions.v8.split('.', 2).join('.')];
  if (!flags) return;
  // A changed flag voids all saved bytecode, that of Node's own modules too, so those that each run needs come first.
  for (const name of ['child_process', 'console', 'net', 'os']) load(`node:${name}`);
  const { setFlagsFromString } = load('node:v8') as typeof import('node:v8');
  for (const flag of flags) setFlagsFromString(flag);
}

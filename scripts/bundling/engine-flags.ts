/**
 * V8 is tuned for long runs. In a run of seconds, it pays to optimise later and inline less, and to collect young
 * garbage on one thread.
 */
const SHORT_RUN_FLAGS: readonly string[] = [
  '--max-inlined-bytecode-size-cumulative=100',
  '--no-parallel-scavenge',
];

/**
 * How far the heap may grow between two full collections. A build keeps nearly all that it makes, so these free little.
 * A diff leaves much behind for each large file, and must stay near a build's memory.
 */
const HEAP_FLAGS_BY_COMMAND: ReadonlyMap<string, string> = new Map([
  ['synth', '--heap-growing-percent=1900'],
  ['check', '--heap-growing-percent=900'],
  ['diff', '--heap-growing-percent=30'],
]);

/** Flags change between versions of V8, so only those that were measured get any. */
const FLAGS_BY_VERSION: Readonly<Record<string, readonly string[]>> = {
  // Node.js 20.
  '11.3': ['--interrupt-budget=400000', '--semi-space-growth-factor=16'],
  // Node.js 22.
  '12.4': ['--invocation-count-for-turbofan=15000'],
  // Node.js 24. Its young generation would grow to 100 MB, which saves no time here.
  '13.6': [
    '--invocation-count-for-maglev=2000',
    '--invocation-count-for-turbofan=150000',
    '--semi-space-growth-factor=1',
  ],
};

export function tuneEngine(load: NodeJS.Require, command: string): void {
  const flags = FLAGS_BY_VERSION[process.versions.v8.split('.', 2).join('.')];
  if (!flags) return;
  // Node.js must compile its own modules anew once a flag has changed, so those that each run needs are loaded first.
  for (const name of ['child_process', 'console', 'net', 'os']) load(`node:${name}`);
  const { setFlagsFromString } = load('node:v8') as typeof import('node:v8');
  for (const flag of [SHORT_RUN_FLAGS, flags, HEAP_FLAGS_BY_COMMAND.get(command) ?? []].flat())
    setFlagsFromString(flag);
}

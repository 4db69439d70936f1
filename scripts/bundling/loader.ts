// Stands in for src/cli/process.ts in lib/bin.js and lib/main.js.
import path from 'node:path';
import { setFlagsFromString } from 'node:v8';
import { compileBundle } from './compile';

const { exports: bundle } = compileBundle(path.join(__dirname, 'bundle', 'cli.js'));

// Node.js 20 is tuned for long runs. In a run of a second, it pays to optimise later and inline less, and to collect
// young garbage seldom and on one thread. Flags void the saved bytecode, so they come after it is loaded.
if (process.versions.v8.startsWith('11.3.')) {
  setFlagsFromString('--interrupt-budget=400000');
  setFlagsFromString('--max-inlined-bytecode-size-cumulative=100');
  setFlagsFromString('--semi-space-growth-factor=16');
  setFlagsFromString('--no-parallel-scavenge');
}

export const { startApp, startCommand } = bundle;

// Stands in for src/cli/process.ts in lib/bin.js and lib/main.js.
import { createRequire } from 'node:module';
import path from 'node:path';
import { loadFromBytecode, type Bundle } from './bytecode';
import { useCompileCache } from './compile-cache';

const BUNDLE = path.join(__dirname, 'bundle', 'cli.js');
const load = createRequire(BUNDLE);

function loadFromSource(): Bundle {
  useCompileCache();
  return load(BUNDLE) as Bundle;
}

/**
 * Node.js 20 is tuned for long runs. In a run of a second, it pays to optimise later and inline less, and to collect
 * young garbage seldom and on one thread. Later releases gain nothing from this.
 */
function tuneNode20(): void {
  // A changed flag voids all saved bytecode, that of Node's own modules too, so those that each run needs come first.
  for (const name of ['child_process', 'console', 'net', 'os']) load(`node:${name}`);
  const { setFlagsFromString } = load('node:v8') as typeof import('node:v8');
  setFlagsFromString('--interrupt-budget=400000');
  setFlagsFromString('--max-inlined-bytecode-size-cumulative=100');
  setFlagsFromString('--semi-space-growth-factor=16');
  setFlagsFromString('--no-parallel-scavenge');
}

const bundle = loadFromBytecode(BUNDLE) ?? loadFromSource();
if (process.versions.v8.startsWith('11.3.')) tuneNode20();

export const { startApp, startCommand } = bundle;

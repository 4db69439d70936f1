// Stands in for src/cli/process.ts in lib/bin.js and lib/main.js.
import path from 'node:path';
import { setFlagsFromString } from 'node:v8';
import { compileBundle } from './compile';

const { exports: bundle } = compileBundle(path.join(__dirname, 'bundle', 'cli.js'));

// Node.js 20 optimises a function as soon as it is warm, which in a run of a second costs more CPU than it saves, as
// does collecting young garbage on several threads. Flags void the saved bytecode, so they come after it is loaded.
if (process.versions.v8.startsWith('11.3.')) {
  setFlagsFromString('--interrupt-budget=1000000');
  setFlagsFromString('--no-parallel-scavenge');
}

export const { startApp, startCommand } = bundle;

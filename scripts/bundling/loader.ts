// Stands in for src/cli/process.ts in lib/bin.js and lib/main.js.
import path from 'node:path';
import { compileBundle } from './compile';

const { exports: bundle } = compileBundle(path.join(__dirname, 'bundle', 'cli.js'));

export const { startApp, startCommand } = bundle;

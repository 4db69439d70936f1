import fs from 'node:fs';
import { createRequire } from 'node:module';
import path from 'node:path';
import vm from 'node:vm';
import type * as entry from '../../src/cli/process';

export interface CompiledBundle {
  readonly script: vm.Script;
  readonly exports: typeof entry;
}

export function cacheOf(bundle: string): string {
  return `${bundle}.cache`;
}

/** Loads the bundle with the bytecode that the build saved. Another Node.js version ignores that, and compiles. */
export function compileBundle(file: string): CompiledBundle {
  const cachedData = fs.existsSync(cacheOf(file)) ? fs.readFileSync(cacheOf(file)) : undefined;
  const script = new vm.Script(fs.readFileSync(file, 'latin1'), { filename: file, cachedData });
  const module = { exports: {} as typeof entry };
  const evaluate = script.runInThisContext() as (...scope: unknown[]) => void;
  evaluate(module, createRequire(file), file, path.dirname(file));
  return { script, exports: module.exports };
}

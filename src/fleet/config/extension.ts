import { Console } from 'node:console';
import fs from 'node:fs';
import { createRequire } from 'node:module';
import path from 'node:path';
import vm from 'node:vm';
import { messageOf, systemCodeOf } from '../../base/diagnostics/failure';
import type { Finding } from '../../base/diagnostics/finding';
import { locationInFile, type SourceLocation } from '../../base/diagnostics/location';
import { observed } from '../constructs/added-objects';
import type { ClusterConfig } from '../schemas/cluster';
import { reasonOf, shownPath } from '../../base/source/disk';
import { decodeText } from '../../base/source/encoding';

/** The user's `extend.js`. */
export interface Extension {
  readonly text: string;
  run(chart: unknown, cluster: ClusterConfig): unknown;
  /** The line of the script at which `error` was created, or else its first line. */
  locationOf(error?: unknown): SourceLocation;
}

export const EXTENSION_FILE = 'extend.js';
const LOOKALIKES = ['extend.JS', 'Extend.js', 'extends.js', 'extend.cjs', 'extend.mjs', 'extend.ts'];
const HOW_TO_EXPORT = 'Write it as: module.exports = (chart, cluster) => { ... };';

/** Berth's own copies stand in for these, so that the file works before anything is installed beside it. */
const PROVIDED = /^(cdk8s|cdk8s-plus-28|cdk8s-berth|constructs)$/;

/** The user's own modules that the last load pulled in. A server must read them afresh. */
let staleModules: string[] = [];

export function loadExtension(
  cwd: string,
  configDir: string,
): { extension?: Extension; findings: Finding[] } {
  const file = path.join(configDir, EXTENSION_FILE);
  const name = shownPath(cwd, file);
  const failed = (
    location: SourceLocation,
    message: string,
    hint?: string,
    code: Finding['code'] = 'invalid-value',
  ): { findings: Finding[] } => ({
    findings: [{ code, location, message, hint }],
  });

  let decoded: ReturnType<typeof decodeText>;
  try {
    if (!fs.lstatSync(file, { throwIfNoEntry: false })) return { findings: lookalikes(cwd, configDir) };
    decoded = decodeText(fs.readFileSync(file));
  } catch (error) {
    if (!fs.existsSync(path.join(configDir, '.', path.sep))) return { findings: [] };
    return failed(
      locationInFile(name),
      `Cannot read ${name}: ${reasonOf(error)}.`,
      'Make it readable, or remove it.',
    );
  }
  if ('problem' in decoded) {
    return failed(
      locationInFile(name, decoded.problem.span),
      decoded.problem.message,
      decoded.problem.hint,
      'syntax',
    );
  }

  const { text } = decoded;
  const locationOf = (error?: unknown): SourceLocation => locationInStack(error, file, name, text);
  try {
    for (const id of staleModules.splice(0)) Reflect.deleteProperty(createRequire(file).cache, id);
    const exported = evaluate(text, file, new Map());
    const run: unknown =
      typeof exported === 'function' ? exported : (exported as { default?: unknown } | null)?.default;
    if (typeof run !== 'function')
      return failed(locationOf(), `${name} does not export a function.`, HOW_TO_EXPORT);
    return { extension: { text, run: run as Extension['run'], locationOf }, findings: [] };
  } catch (error) {
    const message = `${name} failed to load: ${messageOf(error).split('\nRequire stack:')[0]}`;
    if ((error as Error | null)?.name !== 'SyntaxError')
      return failed(locationOf(error), message, 'Fix the script, or install what it needs.');
    return failed(
      locationOf(error),
      message,
      `The file is CommonJS, with require in place of import. ${HOW_TO_EXPORT}`,
      'syntax',
    );
  }
}

/** Finds a script with a nearly right name. Ignoring it would prune the objects that it makes. */
function lookalikes(cwd: string, configDir: string): Finding[] {
  return LOOKALIKES.map((name) => path.join(configDir, name))
    .filter((file) => fs.existsSync(file))
    .map((file) => ({
      code: 'invalid-value',
      location: locationInFile(shownPath(cwd, file)),
      message: `Berth runs only ${EXTENSION_FILE}, so what ${path.basename(file)} adds would be missing from the output.`,
      hint: `Rename or compile it to ${EXTENSION_FILE}, which is CommonJS.`,
    }));
}

/**
 * Compiled here, not required, so that it is CommonJS whatever package.json says and is never cached. The scripts that
 * it requires by a relative path are run in the same way, once each.
 */
function evaluate(text: string, file: string, loaded: Map<string, { exports: unknown }>): unknown {
  const [theirs, ours] = [createRequire(file), createRequire(__filename)];
  const requireModule = (id: string): unknown => {
    if (!id.startsWith('.')) {
      const exports = requirePackage(id);
      return id.includes('cdk8s') && typeof exports === 'object' && exports ? observed(exports) : exports;
    }
    const script = theirs.resolve(id);
    if (!/\.c?js$/.test(script)) return requirePackage(id);
    const known = loaded.get(script);
    return known ? known.exports : evaluate(fs.readFileSync(script, 'utf8'), script, loaded);
  };
  const requirePackage = (id: string): unknown => {
    if (PROVIDED.test(id) && !canResolve(theirs, id)) return ours(id);
    const before = new Set(Object.keys(theirs.cache));
    try {
      return theirs(id);
    } finally {
      const isUsers = (key: string): boolean =>
        !PROVIDED.test(id) && !key.includes(`${path.sep}node_modules${path.sep}`);
      staleModules = staleModules.concat(
        Object.keys(theirs.cache).filter((key) => !before.has(key) && isUsers(key)),
      );
    }
  };
  const module = { exports: {} };
  loaded.set(file, module);
  const scope = {
    module,
    exports: module.exports,
    require: Object.assign(requireModule, theirs),
    __filename: file,
    __dirname: path.dirname(file),
  };
  // What it prints must not end up in JSON or YAML on stdout.
  const contextExtensions = [{ console: new Console(process.stderr) }];
  vm.compileFunction(text, Object.keys(scope), { filename: file, contextExtensions }).apply(
    module.exports,
    Object.values(scope),
  );
  return module.exports;
}

function canResolve(from: NodeJS.Require, id: string): boolean {
  try {
    from.resolve(id);
    return true;
  } catch (error) {
    if (systemCodeOf(error) === 'MODULE_NOT_FOUND') return false;
    throw error;
  }
}

function locationInStack(error: unknown, file: string, name: string, text: string): SourceLocation {
  const stack = String((error as Error | null | undefined)?.stack ?? '');
  const [, line = '1', column = '1'] = /^(\d+)(?::(\d+))?/.exec(stack.split(`${file}:`)[1] ?? '') ?? [];
  const lineText = text.split(/\r?\n/)[Number(line) - 1];
  return locationInFile(name, { line: Number(line), column: Number(column), width: 1, lineText });
}

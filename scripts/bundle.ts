// Bundles the command and the cdk8s app, which then start several times faster than as hundreds of modules.
import { execFileSync } from 'node:child_process';
import fs from 'node:fs';
import path from 'node:path';
import { build, type BuildOptions } from 'esbuild';
import { cacheOf } from './bundling/compile';
import { deferHeavyImports, englishZod, steadyYamlParser, throughLoader } from './bundling/plugins';

const ROOT = path.resolve(__dirname, '..');
const BUNDLE = path.join(ROOT, 'lib', 'bundle', 'cli.js');
const COMMON: BuildOptions = {
  absWorkingDir: ROOT,
  bundle: true,
  platform: 'node',
  target: 'node20',
  logLevel: 'warning',
};

async function main(): Promise<void> {
  const { outputFiles } = await build({
    ...COMMON,
    entryPoints: ['src/cli/process.ts'],
    write: false,
    minifyWhitespace: true,
    lineLimit: 200,
    // A vm.Script cannot import().
    supported: { 'dynamic-import': false },
    plugins: [deferHeavyImports, englishZod, steadyYamlParser],
  });
  fs.mkdirSync(path.dirname(BUNDLE), { recursive: true });
  fs.rmSync(cacheOf(BUNDLE), { force: true });
  fs.writeFileSync(
    BUNDLE,
    `(function (module, require, __filename, __dirname) {${asAscii(outputFiles[0]?.text ?? '')}\n})`,
  );

  await build({
    ...COMMON,
    entryPoints: ['src/bin.ts', 'src/main.ts'],
    outdir: 'lib',
    plugins: [throughLoader],
  });
  fs.chmodSync(path.join(ROOT, 'lib', 'bin.js'), 0o755);

  // Bytecode fits only the flags that it was made under, so this runs in a plain process of its own.
  const warmUp = await build({ ...COMMON, entryPoints: ['scripts/bundling/warm-up.ts'], write: false });
  const env = { ...process.env, NODE_OPTIONS: '' };
  execFileSync(process.execPath, ['-', BUNDLE], {
    cwd: ROOT,
    env,
    input: warmUp.outputFiles[0]?.text,
    stdio: 'pipe',
  });
}

/** esbuild leaves other characters in regular expressions and comments. Without them V8 keeps a byte for each. */
function asAscii(code: string): string {
  return code.replace(
    /[^\0-\x7f]/g,
    (character) => `\\u${character.charCodeAt(0).toString(16).padStart(4, '0')}`,
  );
}

main().catch((error: unknown) => {
  console.error(error);
  process.exitCode = 1;
});

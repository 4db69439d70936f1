import { execFileSync } from 'node:child_process';
import fs from 'node:fs';
import path from 'node:path';
import { build, type BuildOptions } from 'esbuild';
import { steadyYamlParser, throughLoader } from './plugins';

/** Bundles the command and the cdk8s app, which then start several times faster than as hundreds of modules. */
export async function buildCommand(root: string): Promise<void> {
  const bundle = path.join(root, 'lib', 'bundle', 'cli.js');
  const common: BuildOptions = {
    absWorkingDir: root,
    bundle: true,
    platform: 'node',
    target: 'node20',
    logLevel: 'warning',
  };

  const { outputFiles } = await build({
    ...common,
    entryPoints: ['src/cli/process.ts'],
    write: false,
    minifyWhitespace: true,
    lineLimit: 200,
    // A vm.Script cannot import().
    supported: { 'dynamic-import': false },
    plugins: [steadyYamlParser],
  });
  fs.mkdirSync(path.dirname(bundle), { recursive: true });
  fs.writeFileSync(bundle, asAscii(outputFiles[0]?.text ?? ''));

  await build({
    ...common,
    entryPoints: ['src/bin.ts', 'src/main.ts'],
    outdir: 'lib',
    plugins: [throughLoader],
  });
  fs.chmodSync(path.join(root, 'lib', 'bin.js'), 0o755);

  // Bytecode fits only the flags that it was made under, so this runs in a plain process of its own.
  const warmUp = await build({ ...common, entryPoints: ['scripts/bundling/warm-up.ts'], write: false });
  execFileSync(process.execPath, ['-', bundle], {
    cwd: root,
    env: { ...process.env, NODE_OPTIONS: '' },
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

// Bundles the command and the cdk8s app, which start several times faster than as hundreds of modules.
import fs from 'node:fs';
import path from 'node:path';
import { build, type BuildOptions, type Plugin } from 'esbuild';

const ROOT = path.resolve(__dirname, '..');
const COMMON: BuildOptions = {
  absWorkingDir: ROOT,
  bundle: true,
  platform: 'node',
  target: 'node20',
  logLevel: 'warning',
};

const useTheBundle: Plugin = {
  name: 'use-the-bundle',
  setup: (context) =>
    context.onResolve({ filter: /^\.\/cli\/process$/ }, () => ({ path: './bundle/cli.js', external: true })),
};

async function main(): Promise<void> {
  await build({ ...COMMON, entryPoints: ['src/cli/process.ts'], outfile: 'lib/bundle/cli.js' });
  await build({
    ...COMMON,
    entryPoints: ['src/bin.ts', 'src/main.ts'],
    outdir: 'lib',
    plugins: [useTheBundle],
  });
  fs.chmodSync(path.join(ROOT, 'lib', 'bin.js'), 0o755);
}

main().catch(() => (process.exitCode = 1));

import fs from 'node:fs';
import path from 'node:path';
import { build, type BuildOptions } from 'esbuild';

/** Modules stay apart and dependencies stay outside, so that the library's constructs use the app's own cdk8s. */
export async function buildLibrary(root: string): Promise<void> {
  const options: BuildOptions = {
    absWorkingDir: root,
    outbase: 'src',
    outdir: 'lib',
    format: 'cjs',
    platform: 'node',
    target: 'node20',
    // import() would need file extensions, which the source does not write.
    supported: { 'dynamic-import': false },
    logLevel: 'warning',
  };
  const { metafile } = await build({
    ...options,
    entryPoints: ['src/index.ts'],
    bundle: true,
    packages: 'external',
    metafile: true,
    write: false,
  });
  await build({ ...options, entryPoints: Object.keys(metafile.inputs) });
  // The cdk8s app exports nothing, so tsc need not read the whole command to say so.
  fs.writeFileSync(path.join(root, 'lib', 'main.d.ts'), 'export {};\n');
}

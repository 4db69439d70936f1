/** The Node.js that is measured, which need not be the one that runs the benchmark. */
import { execFileSync } from 'node:child_process';
import path from 'node:path';

const DEFAULT_RELEASE = '24';

/** The newest match for BENCH_NODE among this Node.js and those in NODE_BINS. */
export function chooseNode(): { readonly program: string; readonly version: string } {
  const wanted = process.env.BENCH_NODE || DEFAULT_RELEASE;
  const folders = process.env.NODE_BINS?.split(path.delimiter).filter(Boolean) ?? [];
  const [chosen] = [process.execPath, ...folders.map((folder) => path.join(folder, 'node'))]
    .map((program) => ({
      program,
      version: execFileSync(program, ['--version'], { encoding: 'utf8' }).trim(),
    }))
    .filter(({ version }) => `${version}.`.startsWith(`v${wanted}.`))
    .sort((a, b) => b.version.localeCompare(a.version, 'en', { numeric: true }));
  if (chosen) return chosen;
  console.error(
    `The benchmark measures Node.js ${wanted}, and this is ${process.version}. Run it with that release, ` +
      'list its bin folder in NODE_BINS, or name another release in BENCH_NODE.',
  );
  process.exit(1);
}

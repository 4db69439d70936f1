import path from 'node:path';
import { BIN, tempRepo } from '../../support/repo';
import type { Cluster } from './client';
import { findTool, runTool } from './tools';

/** Runs lines in one shell, in `dir`, whose only cluster is the test's. Returns what they print. */
export async function runShell(cluster: Cluster, dir: string, lines: readonly string[]): Promise<string> {
  const folders = ['helm', 'kubectl'].map((tool) => path.dirname(findTool(tool)));
  const env = {
    PATH: [...folders, process.env.PATH].join(path.delimiter),
    KUBECONFIG: path.join(cluster.dir, 'kubeconfig'),
    HOME: tempRepo({ '.gitconfig': '[user]\nname = Test\nemail = test@example.com\n' }),
    NODE: process.execPath,
    BIN,
  };
  const script = ['cd "$1"', 'berth() { "$NODE" "$BIN" "$@"; }', ...lines].join('\n');
  const { status, stdout, stderr } = await runTool('bash', ['-ec', script, 'guide', dir], { env });
  if (status !== 0) throw new Error(stdout + stderr);
  return stdout;
}

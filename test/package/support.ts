import { spawn, spawnSync } from 'node:child_process';
import fs from 'node:fs';
import path from 'node:path';
import { ROOT, tempRepo } from '../support/repo';

export const TOKEN = 'package-test-token-0123456789';

/** Without what `npm run` adds, so that nothing of this checkout can be found by accident. */
const ENV: NodeJS.ProcessEnv = {
  ...Object.fromEntries(
    Object.entries(process.env).filter(
      ([name]) => !/^(NODE_PATH|npm_(package|lifecycle|config_local_prefix))/.test(name),
    ),
  ),
  PATH: process.env
    .PATH!.split(path.delimiter)
    .filter((folder) => !folder.includes('node_modules'))
    .join(path.delimiter),
  // An audit would send this package's name to the registry.
  npm_config_audit: 'false',
  npm_config_fund: 'false',
  npm_config_prefer_offline: 'true',
  npm_config_update_notifier: 'false',
};

/** Runs a program that must succeed, and returns its stdout. */
export function run(cwd: string, program: string, ...args: string[]): string {
  const { status, stdout, stderr, error } = spawnSync(program, args, { cwd, env: ENV, encoding: 'utf8' });
  if (status !== 0)
    throw new Error(`${program} ${args.join(' ')} failed: ${error ?? ''}\n${stdout}${stderr}`);
  return stdout;
}

/** Commits the folder's files to a new Git repository in it. */
export function commitAll(dir: string): void {
  run(dir, 'git', 'init', '--quiet');
  run(dir, 'git', 'add', '--all');
  const settings = ['user.name=Test', 'user.email=test@example.com', 'commit.gpgsign=false'];
  run(
    dir,
    'git',
    ...settings.flatMap((setting) => ['-c', setting]),
    'commit',
    '--quiet',
    '--message',
    'Start',
  );
}

/** A Git repository of the work tree as it is now, with nothing built. */
export function snapshot(): string {
  const dir = tempRepo();
  for (const name of run(ROOT, 'git', 'ls-files', '-z', '--cached', '--others', '--exclude-standard').split(
    '\0',
  )) {
    if (name && fs.existsSync(path.join(ROOT, name))) fs.cpSync(path.join(ROOT, name), path.join(dir, name));
  }
  commitAll(dir);
  return dir;
}

/** The tarball that `npm pack` builds from a snapshot. */
export function packed(source = snapshot()): string {
  fs.symlinkSync(path.join(ROOT, 'node_modules'), path.join(source, 'node_modules'), 'junction');
  return path.join(source, run(source, 'npm', 'pack').trim().split('\n').at(-1)!);
}

/** Calls `use` with the address that `berth serve` prints, and stops the server afterwards. */
export async function whileServing(cwd: string, berth: string, use: (url: URL) => Promise<void>) {
  const env = { ...ENV, BERTH_TOKEN: TOKEN };
  const server = spawn(berth, ['serve', '--port', '0'], { cwd, env, stdio: ['ignore', 'pipe', 'ignore'] });
  try {
    const printed = await new Promise<string>((resolve, reject) => {
      server.stdout.once('data', (chunk) => resolve(String(chunk)));
      server.once('exit', (status) => reject(new Error(`berth serve ended with status ${status}`)));
    });
    await use(new URL(printed.trim()));
  } finally {
    server.kill();
  }
}

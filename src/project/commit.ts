import { execFile } from 'node:child_process';
import path from 'node:path';
import { isInside, realPath, shownPath } from '../config/source/disk';
import { Failure, messageOf } from '../diagnostics/failure';
import type { Project } from './project';

/** For a machine on which Git knows nobody, such as a container. */
const FALLBACK_IDENTITY = ['-c', 'user.name=Berth', '-c', 'user.email=berth@localhost'];
const PATHS_ON_STDIN = ['--pathspec-from-file=-', '--pathspec-file-nul'];

export interface ChangedFiles {
  /** Absolute. */
  readonly config?: string;
  /** Under the output folder. */
  readonly output: readonly string[];
}

/** The root of the work tree that holds the config. */
export async function workTreeOf({ cwd, configDir }: Project): Promise<string> {
  try {
    return realPath((await git(configDir, ['rev-parse', '--show-toplevel'])).trimEnd());
  } catch (error) {
    throw new Failure(
      `--commit needs ${shownPath(cwd, configDir)} to be in a Git work tree: ${messageOf(error)}`,
      'Run "git init", or leave out --commit.',
    );
  }
}

/** Commits these files and no others, whatever is staged. Gives no id if none of them differs from HEAD. */
export async function commitFiles(
  project: Project,
  changed: ChangedFiles,
  message: string,
): Promise<string | undefined> {
  const root = await workTreeOf(project);
  const [configDir, outDir] = [realPath(project.configDir), realPath(project.outDir)];
  const mine = new Set(changed.output.map((file) => shownPath(root, path.join(outDir, file))));
  if (changed.config) mine.add(shownPath(root, realPath(changed.config)));

  let untracked: string[] = [];
  try {
    const folders = [configDir, outDir].filter((folder) => isInside(root, folder));
    const status = ['status', '--porcelain', '-z', '--no-renames', '--untracked-files=all', '--', ...folders];
    // Git's list leaves out files that are ignored, and removed ones that it never knew.
    const entries = (await git(root, status)).split('\0').filter((entry) => mine.has(entry.slice(3)));
    if (entries.length === 0) return undefined;
    untracked = entries.filter((entry) => entry.startsWith('??')).map((entry) => entry.slice(3));
    if (untracked.length > 0) await git(root, ['add', '--intent-to-add', ...PATHS_ON_STDIN], untracked);

    const identity = await git(root, ['var', 'GIT_COMMITTER_IDENT']).then(
      () => [],
      () => FALLBACK_IDENTITY,
    );
    const commit = [
      'commit',
      '--quiet',
      '--only',
      '--allow-empty',
      `--message=${message}`,
      ...PATHS_ON_STDIN,
    ];
    await git(
      root,
      [...identity, ...commit],
      entries.map((entry) => entry.slice(3)),
    );
  } catch (error) {
    const forget = ['update-index', '--force-remove', '-z', '--stdin'];
    if (untracked.length > 0) await git(root, forget, untracked).catch(() => undefined);
    throw new Failure(
      `Git did not commit: ${messageOf(error)}`,
      'The change was undone. Mend that, then repeat it.',
    );
  }
  return (await git(root, ['rev-parse', 'HEAD'])).trimEnd();
}

function git(cwd: string, args: readonly string[], paths: readonly string[] = []): Promise<string> {
  return new Promise((resolve, reject) => {
    const child = execFile(
      'git',
      ['--literal-pathspecs', ...args],
      { cwd, maxBuffer: Infinity },
      (error, stdout, stderr) =>
        error ? reject(new Error(stderr.trim() || stdout.trim() || error.message)) : resolve(stdout),
    );
    // If Git ends without reading, its own error says why.
    child.stdin?.on('error', () => undefined).end(paths.map((file) => `${file}\0`).join(''));
  });
}

import { execFile } from 'node:child_process';
import path from 'node:path';
import { isInside, realPath, shownPath } from '../config/source/disk';
import type { Overlay } from '../config/source/tree';
import { Failure, messageOf } from '../diagnostics/failure';
import type { Project } from '../pipeline/project';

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
    // Git's list leaves out files that are ignored, and removed ones that it never knew.
    const entries = (await changesIn(root, folders)).filter((entry) => mine.has(entry.slice(3)));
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

/** Lays over the config what HEAD holds of each file that has changed since. */
export async function committedConfig(project: Project): Promise<Overlay> {
  const root = await workTreeOf(project);
  const configDir = realPath(project.configDir);
  const overlay = new Map<string, Buffer | null>();
  for (const entry of await changesIn(root, [configDir])) {
    const name = entry.slice(3);
    const file = path.join(project.configDir, path.relative(configDir, path.join(root, name)));
    const show = ['cat-file', '--filters', `HEAD:${name}`];
    overlay.set(file, entry.startsWith('??') ? null : await gitBytes(root, show).catch(() => null));
  }
  return overlay;
}

/** The lines of `git status --porcelain`, less files that differ from HEAD only in the index. */
async function changesIn(root: string, folders: readonly string[]): Promise<string[]> {
  const list = async (...args: string[]): Promise<string[]> =>
    (await git(root, [...args, '-z', '--no-renames', '--', ...folders])).split('\0').filter(Boolean);
  const entries = await list('status', '--porcelain', '--untracked-files=all');
  const changedTwice = (entry: string): boolean => /^[AMD][MD]/.test(entry);
  if (!entries.some(changedTwice)) return entries;
  // Before the first commit there is no HEAD, and everything differs.
  const differing = await list('diff', 'HEAD', '--name-only').then(
    (names) => new Set(names),
    () => undefined,
  );
  return entries.filter((entry) => !changedTwice(entry) || (differing?.has(entry.slice(3)) ?? true));
}

async function git(cwd: string, args: readonly string[], paths?: readonly string[]): Promise<string> {
  return (await gitBytes(cwd, args, paths)).toString();
}

function gitBytes(cwd: string, args: readonly string[], paths: readonly string[] = []): Promise<Buffer> {
  return new Promise((resolve, reject) => {
    const child = execFile(
      'git',
      ['--literal-pathspecs', ...args],
      { cwd, maxBuffer: Infinity, encoding: 'buffer' },
      (error, stdout, stderr) =>
        error
          ? reject(new Error(String(stderr).trim() || String(stdout).trim() || error.message))
          : resolve(stdout),
    );
    // If Git ends without reading, its own error says why.
    child.stdin?.on('error', () => undefined).end(paths.map((file) => `${file}\0`).join(''));
  });
}

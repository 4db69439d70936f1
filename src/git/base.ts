import { spawnSync } from 'node:child_process';
import { createHash } from 'node:crypto';
import fs from 'node:fs';
import path from 'node:path';
import { Failure, messageOf, systemCodeOf } from '../diagnostics/failure';
import { quote } from '../diagnostics/words';
import { clusterOf, README, type OutputFile } from '../output/layout';
import { isGenerated } from '../output/marker';

export interface GitBaseOptions {
  readonly outDir: string;
  readonly ref: string;
  /** @default all */
  readonly clusters?: readonly string[];
  /** Files whose text need not be read from Git if the commit has the same. */
  readonly known: readonly OutputFile[];
}

interface Blob {
  readonly id: string;
  readonly path: string;
}

const DEEPEN =
  'Run "git fetch --unshallow", or check out with "fetch-depth: 0" on GitHub or "GIT_DEPTH: 0" on GitLab.';

/** The generated files at the merge base of HEAD and `ref`. Neither the work tree nor the index is touched. */
export function readGitBase({ outDir, ref, clusters, known }: GitBaseOptions): OutputFile[] {
  let dir = outDir;
  while (!fs.statSync(dir, { throwIfNoEntry: false })?.isDirectory()) dir = path.dirname(dir);
  const prefix = dir === outDir ? '' : `${path.relative(dir, outDir).split(path.sep).join('/')}/`;
  const blobs = listBlobs(dir, mergeBase(dir, ref), prefix).filter(
    (blob) => isOutputPath(blob.path) && (clusters?.includes(clusterOf(blob.path)) ?? true),
  );

  const knownTexts = new Map(known.map((file) => [file.path, file.text]));
  const texts = new Map<string, string>();
  for (const { id, path } of blobs) {
    const text = knownTexts.get(path);
    if (text !== undefined && isIdOf(text, id)) texts.set(id, text);
  }
  const missing = new Set(blobs.map(({ id }) => id).filter((id) => !texts.has(id)));
  for (const [id, text] of readBlobs(dir, [...missing])) texts.set(id, text.replaceAll('\r\n', '\n'));
  return blobs
    .map(({ id, path }) => ({ path, text: texts.get(id) ?? '' }))
    .filter(({ text }) => isGenerated(text));
}

function mergeBase(dir: string, ref: string): string {
  const isShallow = output(dir, ['rev-parse', '--is-shallow-repository']).toString().trim() === 'true';
  const commitOf = (name: string): string =>
    name.startsWith('-') ? '' : answer(dir, ['rev-parse', '--verify', '--quiet', `${name}^{commit}`]);
  const head = commitOf('HEAD');
  if (!head) throw new Failure('This branch has no commit yet.', 'Commit first, or leave out --base.');
  const other = commitOf(ref);
  if (!other) {
    const remote = commitOf(`origin/${ref}`) ? `Did you mean ${quote(`origin/${ref}`)}?` : undefined;
    throw new Failure(
      `Git knows no commit ${quote(ref)}${isShallow ? ' in this shallow clone' : ''}.`,
      remote ?? `Check the spelling, and fetch it if it is remote.${isShallow ? ` ${DEEPEN}` : ''}`,
    );
  }
  const base = answer(dir, ['merge-base', head, other]);
  // Where one side's history is cut off before the two meet, a nearer common ancestor may lie beyond the cut.
  const isCertain = (): boolean =>
    base === head ||
    base === other ||
    answer(dir, ['rev-list', '--max-parents=0', `${head}...${other}`]) === '';
  if (base && (!isShallow || isCertain())) return base;
  throw isShallow
    ? new Failure(`This clone is too shallow to find the merge base of HEAD and ${quote(ref)}.`, DEEPEN)
    : new Failure(
        `HEAD and ${quote(ref)} have no common history.`,
        'Name the branch that this one will merge into.',
      );
}

/** Regular files only: a link is never followed, as on disk. */
function listBlobs(dir: string, commit: string, prefix: string): Blob[] {
  const listing = output(dir, ['ls-tree', '-r', '-z', commit, '--', prefix || '.']).toString();
  return [...listing.matchAll(/(\d+) \w+ (\w+)\t([^\0]+)\0/g)].flatMap(([, mode = '', id = '', name = '']) =>
    mode.startsWith('100') ? [{ id, path: name.slice(prefix.length) }] : [],
  );
}

function readBlobs(dir: string, ids: readonly string[]): [id: string, text: string][] {
  if (ids.length === 0) return [];
  const stream = output(dir, ['cat-file', '--batch', '--buffer'], `${ids.join('\n')}\n`);
  let at = 0;
  return ids.map((id) => {
    const start = stream.indexOf('\n', at) + 1;
    const size = Number(stream.toString('latin1', at, start).split(' ')[2]);
    if (Number.isNaN(size))
      throw new Failure(`This clone lacks Git object ${id}.`, 'Fetch the base again, in full.');
    at = start + size + 1;
    return [id, stream.toString('utf8', start, start + size)];
  });
}

function isOutputPath(relative: string): boolean {
  return /^[^./][^/]*\//.test(relative) && (relative.endsWith('.yaml') || relative.endsWith(`/${README}`));
}

function isIdOf(text: string, id: string): boolean {
  const hash = createHash(id.length === 40 ? 'sha1' : 'sha256');
  return hash.update(`blob ${Buffer.byteLength(text)}\0${text}`).digest('hex') === id;
}

/** For a question to which Git may say no: empty if it does. */
function answer(dir: string, args: readonly string[]): string {
  const { status, stdout } = git(dir, args);
  return status === 0 ? stdout.toString().trim() : '';
}

function output(dir: string, args: readonly string[], input?: string): Buffer {
  const { status, stdout, stderr } = git(dir, args, input);
  if (status === 0) return stdout;
  throw new Failure(
    `Git cannot read the base: ${stderr
      .toString()
      .trim()
      .replace(/^fatal: /, '')}`,
    '--base needs the output folder to be in a Git repository. Elsewhere, use --base-dir.',
  );
}

function git(
  dir: string,
  args: readonly string[],
  input?: string,
): { status: number | null; stdout: Buffer; stderr: Buffer } {
  // A hook sets these two, and with them Git would take `dir` for the repository's root.
  const { GIT_DIR, GIT_WORK_TREE, ...env } = process.env;
  const result = spawnSync('git', ['--literal-pathspecs', ...args], {
    cwd: dir,
    env,
    input,
    maxBuffer: Infinity,
  });
  if (!result.error) return result;
  const reason = systemCodeOf(result.error) === 'ENOENT' ? 'it is not installed' : messageOf(result.error);
  throw new Failure(`Cannot run git: ${reason}.`, '--base needs Git. Without it, use --base-dir.');
}

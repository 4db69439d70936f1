import fs from 'node:fs';
import path from 'node:path';
import { realPath, shownPath } from '../../base/source/disk';

/** Both paths are absolute, with links resolved. */
export interface WorkTree {
  readonly root: string;
  /** Holds this work tree's index and HEAD. */
  readonly gitDir: string;
}

/** The innermost work tree around `file`, which need not exist. It reads the disk, and does not run Git. */
export function findWorkTree(file: string): WorkTree | undefined {
  for (let root = realPath(file); ; root = path.dirname(root)) {
    const gitDir = gitDirIn(root);
    if (gitDir !== undefined) return { root, gitDir };
    if (root === path.dirname(root)) return undefined;
  }
}

/** The path of `file` from the root of its work tree, which is "." for the root itself. */
export function pathInWorkTree(file: string): string | undefined {
  const root = findWorkTree(file)?.root;
  return root && shownPath(root, realPath(file));
}

/** In a submodule or a linked work tree, `.git` is a file that names the folder. */
export function gitDirIn(folder: string): string | undefined {
  const dotGit = path.join(folder, '.git');
  if (!fs.existsSync(dotGit)) return undefined;
  try {
    if (fs.statSync(dotGit).isDirectory()) return realPath(dotGit);
    const named = /^gitdir: (.+)/.exec(fs.readFileSync(dotGit, 'utf8'))?.[1];
    return named === undefined ? undefined : realPath(path.resolve(folder, named));
  } catch {
    return undefined;
  }
}

import fs from 'node:fs';
import path from 'node:path';
import type { Finding } from '../../base/diagnostics/finding';
import { atKey, below } from '../../base/diagnostics/location';
import { quote } from '../../base/diagnostics/words';
import { realPath } from '../../base/source/disk';
import { findWorkTree, pathInWorkTree } from '../../inputs/git/work-tree';
import type { Located } from '../config/documents/documents';
import { DEFAULT_OUTPUT_PATH } from '../constructs/gitops';
import type { ClusterConfig } from '../schemas/cluster';
import type { Project } from './project';

/**
 * Reports a cluster that is synced from the default folder, although its output lies elsewhere in the repository.
 * Berth does not fill the path in, since the output would then depend on how the config was checked out.
 */
export function syncPathFindings(
  { cwd, outDir }: Project,
  clusters: readonly Located<ClusterConfig>[],
): Finding[] {
  const defaulted = clusters.filter(({ value }) => value.gitops && value.gitops.path === undefined);
  if (defaulted.length === 0) return [];
  const [atRoot, here] = [findWorkTree(outDir)?.root ?? cwd, cwd].map((each) =>
    path.join(each, DEFAULT_OUTPUT_PATH),
  ) as [string, string];
  const hasOutput = (folder: string): boolean =>
    defaulted.some(({ value }) => fs.existsSync(path.join(folder, value.name)));
  // Where a usual folder has the output, a run into any other is a preview.
  const isUsual = [atRoot, here].some((folder) => realPath(folder) === realPath(outDir));
  const output = isUsual ? outDir : ([atRoot, here].find(hasOutput) ?? outDir);
  const actual = pathInWorkTree(output);
  if (!actual || actual === DEFAULT_OUTPUT_PATH) return [];
  return defaulted.map(({ location }) => ({
    code: 'sync-fails',
    severity: 'warning',
    location: atKey(below(location, 'gitops')),
    message: `The sync reads ${quote(DEFAULT_OUTPUT_PATH)} at the root of the Git repository, but the output goes to ${quote(actual)}.`,
    hint: `Set gitops.path to ${quote(actual)}. If the output is copied to another repository, give its path there.`,
  }));
}

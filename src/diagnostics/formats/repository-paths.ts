import fs from 'node:fs';
import path from 'node:path';
import type { Diagnostic } from '../finding';

/** CI systems name files from the repository's root, wherever the command ran. Outside a repository nothing changes. */
export function fromRepositoryRoot(
  diagnostics: readonly Diagnostic[],
  cwd: string,
  configDir: string,
): Diagnostic[] {
  const root = repositoryRoot(configDir) ?? repositoryRoot(cwd) ?? cwd;
  return diagnostics.map((diagnostic) => ({
    ...diagnostic,
    file: path.relative(root, path.resolve(cwd, diagnostic.file)).split(path.sep).join('/') || '.',
  }));
}

/** Does not ask Git, which in a CI container is often missing or refuses a checkout that another user owns. */
function repositoryRoot(dir: string): string | undefined {
  if (fs.existsSync(path.join(dir, '.git'))) return dir;
  return path.dirname(dir) === dir ? undefined : repositoryRoot(path.dirname(dir));
}

import fs from 'node:fs';
import path from 'node:path';

/** Where a run reads and writes. Paths are absolute. */
export interface Project {
  /** Messages name files relative to this folder. */
  readonly cwd: string;
  readonly configDir: string;
  readonly outDir: string;
  /** Only these clusters are built, and other clusters' output is left alone. @default all */
  readonly clusters?: readonly string[];
}

/** The installed package. This file lies two folders down in the source, the library and the bundle alike. */
export const PACKAGE_ROOT = path.resolve(__dirname, '..', '..');

export function packageVersion(): string {
  return (JSON.parse(fs.readFileSync(path.join(PACKAGE_ROOT, 'package.json'), 'utf8')) as { version: string })
    .version;
}

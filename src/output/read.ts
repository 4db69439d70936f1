import fs from 'node:fs';
import path from 'node:path';
import { reasonOf } from '../config/source/disk';
import { Failure, systemCodeOf } from '../diagnostics/failure';
import { compareText } from '../diagnostics/words';
import { clusterOf, GITOPS_FOLDER, README, type OutputFile } from './layout';
import { isGenerated } from './marker';

export interface ExistingOutput {
  /** The files that Berth wrote, with LF line ends whatever the checkout has. */
  readonly files: OutputFile[];
  /** Other files inside the output's folders, and links, which are never followed. */
  readonly foreign: string[];
}

/** What is in the output folder, or in the part of it that belongs to `clusters`. Both lists are sorted. */
export function readOutput(outDir: string, clusters?: readonly string[]): ExistingOutput {
  const output: ExistingOutput = { files: [], foreign: [] };
  const wanted = (cluster: string): boolean => clusters?.includes(cluster) ?? true;

  function visit(entry: fs.Dirent, relative: string): void {
    if (entry.isDirectory()) {
      for (const child of entriesOf(path.join(outDir, relative))) visit(child, `${relative}/${child.name}`);
    } else if (!relative.includes('/') || wanted(clusterOf(relative))) {
      const text = entry.isFile() && mayBeGenerated(relative) ? textOf(`${outDir}/${relative}`) : '';
      if (isGenerated(text)) output.files.push({ path: relative, text });
      else output.foreign.push(relative);
    }
  }

  for (const entry of entriesOf(outDir)) {
    const { name } = entry;
    if (!name.startsWith('.') && (name === GITOPS_FOLDER || wanted(name))) visit(entry, name);
  }
  output.files.sort((a, b) => compareText(a.path, b.path));
  output.foreign.sort();
  return output;
}

/** Someone's `web.k8s.yaml.bak` has the marker too, as has `berth synth --stdout > dist/all.yaml`. */
function mayBeGenerated(relative: string): boolean {
  return relative.includes('/') && (relative.endsWith('.yaml') || relative.endsWith(`/${README}`));
}

function entriesOf(folder: string): fs.Dirent[] {
  try {
    return fs.readdirSync(folder, { withFileTypes: true });
  } catch (error) {
    if (systemCodeOf(error) === 'ENOENT') return [];
    throw cannotRead(folder, error);
  }
}

function textOf(file: string): string {
  try {
    return fs.readFileSync(file, 'utf8').replaceAll('\r\n', '\n');
  } catch (error) {
    throw cannotRead(file, error);
  }
}

function cannotRead(file: string, error: unknown): Failure {
  return new Failure(
    `Cannot read the output at ${file}: ${reasonOf(error)}.`,
    'The output must be a folder that you can read. Check its permissions, or choose another with --out.',
  );
}

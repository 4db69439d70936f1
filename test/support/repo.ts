import fs from 'node:fs';
import os from 'node:os';
import path from 'node:path';

export const ROOT = path.resolve(__dirname, '..', '..');

/** The built command, for tests that need a process of its own. */
export const BIN = path.join(ROOT, 'lib', 'bin.js');

/** Third-party manifests and CRDs, which are not part of this repository. */
export const REFERENCE_DATA = process.env.BERTH_REFERENCE_DATA ?? path.join(ROOT, '..', 'shared', 'data');

/** Runs a group that needs the reference data, or reports it as skipped. */
export const describeWithReferenceData = fs.existsSync(REFERENCE_DATA) ? describe : describe.skip;

const made: string[] = [];
afterAll(() => made.splice(0).forEach((dir) => fs.rmSync(dir, { recursive: true, force: true })));

/** A temporary folder that holds `files`, removed when the test file ends. */
export function tempRepo(files: Record<string, string | Buffer> = {}): string {
  const dir = fs.realpathSync(fs.mkdtempSync(path.join(os.tmpdir(), 'berth-')));
  made.push(dir);
  writeFiles(dir, files);
  return dir;
}

export function writeFiles(dir: string, files: Record<string, string | Buffer>): void {
  for (const [name, content] of Object.entries(files)) {
    fs.mkdirSync(path.dirname(path.join(dir, name)), { recursive: true });
    fs.writeFileSync(path.join(dir, name), content);
  }
}

/** Every file under `dir` by its relative path; empty if there is no such folder. */
export function readTree(dir: string): Record<string, string> {
  if (!fs.existsSync(dir)) return {};
  const names = (fs.readdirSync(dir, { recursive: true }) as string[]).sort();
  return Object.fromEntries(
    names
      .filter((name) => fs.lstatSync(path.join(dir, name)).isFile())
      .map((name) => [name, fs.readFileSync(path.join(dir, name), 'utf8')]),
  );
}

import path from 'node:path';
import type { Finding } from '../../diagnostics/finding';
import { locationInFile } from '../../diagnostics/location';
import { borrowBytes, isInside, shownPath } from './disk';
import { LIMITS } from './limits';
import { cannotRead, isConfigPath, listConfigFiles } from './listing';
import { decodeSource, parseSource, type ParsedSource, type SourceDocument, type SourceFile } from './parse';

export { shownPath };

/** For a dry run: by absolute path, files to add or replace, or with `null` to remove. */
export type Overlay = ReadonlyMap<string, Buffer | null>;

export interface SourceOptions {
  readonly cwd: string;
  readonly configDir: string;
  readonly overlay?: Overlay;
  readonly cache?: SourceCache;
}

export interface Sources {
  /** In the order of their files' paths. */
  readonly documents: SourceDocument[];
  readonly findings: Finding[];
  /** The texts of files that did not parse. What they name may well exist, so is not worth a second error. */
  readonly unreadable: string[];
  readonly misnamedFiles: readonly string[];
}

interface CachedFile {
  readonly file: SourceFile;
  readonly parsed: ParsedSource;
}

/** Gives the same documents for an unchanged file. It compares text, since size and time can both miss an edit. */
export class SourceCache {
  /** Two versions of a file, the last used first, so that a dry run does not push out the one on disk. */
  private readonly versions = new Map<string, readonly CachedFile[]>();

  parse(file: SourceFile): ParsedSource {
    const known = this.versions.get(file.path) ?? [];
    const current = known.find(
      ({ file: old }) => old.text === file.text && old.encoding === file.encoding && old.name === file.name,
    ) ?? { file, parsed: parseSource(file) };
    if (current !== known[0]) this.versions.set(file.path, [current, ...known.slice(0, 1)]);
    return current.parsed;
  }

  keepOnly(paths: ReadonlySet<string>): void {
    for (const known of this.versions.keys()) if (!paths.has(known)) this.versions.delete(known);
  }
}

/** Every document under the config folder. A folder with none is a finding, never an empty fleet. */
export function readSources({ cwd, configDir, overlay, cache }: SourceOptions): Sources {
  const { files, misnamedFiles, findings } = listConfigFiles(cwd, configDir);
  const sources: Sources = { documents: [], findings, unreadable: [], misnamedFiles };
  const shownFolder = shownPath(cwd, configDir);
  const namePrefix = shownFolder === '.' ? '' : `${shownFolder}/`;
  const pathPrefix = path.join(configDir, path.sep);
  const paths = new Set<string>();

  for (const relative of (overlay ? withOverlay(files, configDir, overlay) : files).sort()) {
    const absolute = pathPrefix + (path.sep === '/' ? relative : path.normalize(relative));
    if (cache) paths.add(absolute);
    addFile(sources, absolute, namePrefix + relative, overlay?.get(absolute) ?? undefined, cache);
  }
  cache?.keepOnly(paths);
  if (sources.documents.length === 0 && findings.length === 0) findings.push(emptyFolder(shownFolder));
  return sources;
}

function addFile(
  sources: Sources,
  absolute: string,
  name: string,
  given?: Buffer,
  cache?: SourceCache,
): void {
  let bytes: Buffer;
  try {
    bytes = given ?? borrowBytes(absolute, LIMITS.fileBytes);
  } catch (error) {
    sources.findings.push(cannotRead(name, error));
    return;
  }
  const file = decodeSource(absolute, name, bytes);
  if ('code' in file) {
    sources.findings.push(file);
    sources.unreadable.push(bytes.toString('latin1'));
    return;
  }
  const { documents, findings } = cache ? cache.parse(file) : parseSource(file);
  for (const document of documents) sources.documents.push(document);
  for (const finding of findings) sources.findings.push(finding);
  if (findings.length > 0 && documents.length === 0) sources.unreadable.push(file.text);
}

function withOverlay(files: readonly string[], configDir: string, overlay: Overlay): string[] {
  const result = new Set(files);
  for (const [absolute, bytes] of overlay) {
    const relative = shownPath(configDir, absolute);
    if (bytes === null) result.delete(relative);
    else if (isInside(configDir, absolute) && isConfigPath(relative)) result.add(relative);
  }
  return [...result];
}

function emptyFolder(name: string): Finding {
  return {
    code: 'invalid-value',
    location: locationInFile(name),
    message: `The config folder ${name} is empty: no .yaml, .yml or .json file in it holds a document.`,
    hint: 'Add a Cluster, pass another folder with --config, or start a repository with "berth init".',
  };
}

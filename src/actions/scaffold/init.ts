import fs from 'node:fs';
import path from 'node:path';
import { reasonOf, shownPath } from '../../base/source/disk';
import { quote } from '../../base/diagnostics/words';
import { pathInWorkTree } from '../../inputs/git/work-tree';
import { readSources } from '../../base/source/tree';
import { Failure } from '../../base/diagnostics/failure';
import { configJsonSchema } from '../../fleet/schemas/json-schema';
import { createFilesAtomically, writeFileAtomically } from '../../fleet/output/atomic';
import { deepEqual, getIn, type JsonObject } from '../../base/values/json';
import { linkUntilInstalled } from './link';
import { dependencyOn, ownManifest } from './own-package';
import { dependsOn, formatLike, parsePackageJson, SCRIPTS, withBerth } from './package-json';

export type CiService = 'github' | 'gitlab' | 'none';

export interface InitOptions {
  readonly cwd: string;
  /** Absolute; made if it is not there. */
  readonly dir: string;
  readonly ci: CiService;
  /** The copy of Berth that the repository is to depend on. */
  readonly packageRoot: string;
}

export interface InitResult {
  /** Paths are relative to the repository. */
  readonly files: readonly { readonly path: string; readonly action: 'created' | 'updated' | 'kept' }[];
  /** What is left to do by hand. */
  readonly notes: readonly string[];
}

export const CI_FILES: Record<CiService, Record<string, string>> = {
  github: { '.github/workflows/berth.yml': 'ci/github.yml' },
  gitlab: { '.gitlab-ci.yml': 'ci/gitlab.yml' },
  none: {},
};

interface Need {
  readonly file: string;
  readonly mentions: readonly string[];
  readonly matches?: RegExp;
  readonly never?: RegExp;
  readonly remedy: string;
}

/** What Berth needs in a file that was already there. */
const NEEDS: readonly Need[] = [
  {
    file: 'cdk8s.yaml',
    mentions: ['berth.cjs', '.cdk8s.out'],
    remedy: 'Set "app: node berth.cjs" and "output: .cdk8s.out", or cdk8s synth may empty dist/.',
  },
  {
    file: '.gitignore',
    mentions: ['node_modules', '.cdk8s.out'],
    never: /^\/?dist\/?\r?$/m,
    remedy: 'Have it ignore node_modules and .cdk8s.out, but not dist.',
  },
  {
    file: '.gitattributes',
    mentions: [],
    matches: /^(?:\*\*?|\/?config\/(?:files\/)?\*\*)\s.*(?:-text|binary|eol=lf)/m,
    remedy:
      'Add "config/files/** -text", or core.autocrlf=true gives mounted files CRLF and restarts their pods.',
  },
  {
    file: '.vscode/settings.json',
    mentions: ['berth.schema.json'],
    remedy: 'Map ./berth.schema.json to config/ under "yaml.schemas".',
  },
  {
    file: '.gitlab-ci.yml',
    mentions: ['berth'],
    remedy: 'Add the jobs in node_modules/cdk8s-berth/templates/ci/gitlab.yml.',
  },
];

/** Makes `dir` a Berth repository. Of the files that are there, it changes only package.json. */
export function initRepository({ cwd, dir, ci, packageRoot }: InitOptions): InitResult {
  const at = (name: string): string => path.join(dir, name);
  const exists = (name: string): boolean => fs.existsSync(at(name));
  const read = (name: string): string => readText(at(name), cwd);
  const own = ownManifest(packageRoot);
  const original = exists('package.json') ? read('package.json') : undefined;
  const manifest =
    original === undefined
      ? { private: true }
      : parsePackageJson(original, shownPath(cwd, at('package.json')));

  const wanted = new Map<string, Buffer | string>();
  for (const [name, template] of Object.entries(templatesFor(dir, ci))) {
    wanted.set(name, fs.readFileSync(path.join(packageRoot, 'templates', template)));
  }
  wanted.set('berth.schema.json', configJsonSchema());
  const dependency = dependsOn(manifest, own.name) ? undefined : dependencyOn(packageRoot);
  if (dependency?.vendored) wanted.set(dependency.vendored.path, dependency.vendored.bytes);
  const completed = withBerth(manifest, own, dependency?.spec);
  const manifestText = formatLike(original ?? '', completed);
  wanted.set('package.json', manifestText);

  const kept = [...wanted.keys()].filter(exists);
  const notes = [...notesOnKept(kept, read), ...notesOnScripts(completed), ...notesOnSubfolder(dir, ci)];
  const updates = original !== undefined && !deepEqual(manifest, completed);
  const created = [...wanted].filter(([name]) => !kept.includes(name));
  createFilesAtomically(created.map(([name, bytes]) => ({ path: at(name), bytes })));
  if (updates) writeFileAtomically(at('package.json'), manifestText);
  if (!linkUntilInstalled(dir, packageRoot, own.name)) notes.push('Run "npm install" before "cdk8s synth".');

  const files = [...wanted.keys()].sort().map((name): InitResult['files'][number] => {
    if (name === 'package.json' && updates) return { path: name, action: 'updated' };
    return { path: name, action: kept.includes(name) ? 'kept' : 'created' };
  });
  return { files, notes };
}

/** Maps each new file to its template. Samples are never added to a real config, since they would be deployed. */
function templatesFor(dir: string, ci: CiService): Record<string, string> {
  const { documents, unreadable } = readSources({ cwd: dir, configDir: path.join(dir, 'config') });
  const kinds = documents.map(({ value }) => String(getIn(value, ['kind'])).toLowerCase());
  const samples = [
    ...(kinds.includes('cluster') ? [] : ['config/clusters/staging.yaml']),
    ...(kinds.length > 0 ? [] : ['config/resources/hello.yaml']),
  ];
  const names = ['README.md', 'berth.cjs', 'cdk8s.yaml', 'config/extend.js'];
  if (unreadable.length === 0) names.push(...samples);
  return {
    ...Object.fromEntries(names.map((name) => [name, `init/${name}`])),
    // npm leaves a .gitignore out of a package.
    '.gitignore': 'init/gitignore',
    '.gitattributes': 'init/gitattributes',
    '.vscode/settings.json': 'init/vscode/settings.json',
    ...CI_FILES[ci],
  };
}

function notesOnKept(kept: readonly string[], read: (name: string) => string): string[] {
  return NEEDS.filter(({ file, mentions, matches, never }) => {
    if (!kept.includes(file)) return false;
    const text = read(file);
    return (
      !mentions.every((word) => text.includes(word)) || matches?.test(text) === false || never?.test(text)
    );
  }).map(({ file, remedy }) => `${file} was kept. ${remedy}`);
}

/** A CI service reads its file only at the root of a repository. */
export function notesOnSubfolder(dir: string, ci: CiService): string[] {
  const folder = pathInWorkTree(dir) ?? '.';
  if (folder === '.') return [];
  return Object.keys(CI_FILES[ci]).map(
    (name) =>
      `This folder is inside a Git repository. Move ${name} to its root, and have the jobs run in ${quote(folder)}.`,
  );
}

function notesOnScripts(manifest: JsonObject): string[] {
  return Object.entries(SCRIPTS)
    .filter(([name, command]) => getIn(manifest, ['scripts', name]) !== command)
    .map(
      ([name, command]) => `The npm script "${name}" was kept. The CI file expects it to run "${command}".`,
    );
}

export function readText(file: string, cwd: string): string {
  try {
    return fs.readFileSync(file, 'utf8');
  } catch (error) {
    throw new Failure(`Cannot read ${shownPath(cwd, file)}: ${reasonOf(error)}.`, 'Nothing was written.');
  }
}

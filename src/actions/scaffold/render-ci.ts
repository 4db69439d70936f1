/** The CI file of a repository that keeps its own layout, and has no Berth config. */
import fs from 'node:fs';
import path from 'node:path';
import { getIn } from '../../base/values/json';
import { textOf } from '../../base/values/loose';
import { createFilesAtomically } from '../../fleet/output/atomic';
import {
  CI_FILES,
  notesOnSubfolder,
  readText,
  type CiService,
  type InitOptions,
  type InitResult,
} from './init';
import { ownManifest, remoteOf } from './own-package';
import { parsePackageJson } from './package-json';

interface RenderOptions extends InitOptions {
  readonly ci: Exclude<CiService, 'none'>;
  readonly command: string;
}

/** The job that posts the comment is the last paragraph of the ordinary file, and is the same for both. */
const COMMENT_JOB = /\n\n(?: *#.*\n)* *(?:berth:)?comment:\n[^]*/;

export function initRenderCi(options: RenderOptions): InitResult {
  const { dir, ci, command, packageRoot } = options;
  const [name = ''] = Object.keys(CI_FILES[ci]);
  if (fs.existsSync(path.join(dir, name))) {
    const note = `${name} was kept. Run this command in an empty folder, and copy the jobs from the file that it writes.`;
    return { files: [{ path: name, action: 'kept' }], notes: [note] };
  }
  const template = (file: string): string =>
    fs.readFileSync(path.join(packageRoot, 'templates/ci', `${file}.yml`), 'utf8').replaceAll('\r\n', '\n');
  // GitHub would evaluate an expression in the command.
  const asText = (text: string): string =>
    JSON.stringify(ci === 'github' ? text.replaceAll('${{', () => "${{ '${{' }}") : text);
  const source = sourceOfBerth(options);
  const unset = ci === 'github' ? '${{ vars.BERTH_PACKAGE }}' : "''";
  const review = template(`${ci}-render`).replace(/THE_(COMMAND|PACKAGE)/g, (_, what) =>
    what === 'COMMAND' ? asText(command) : source ? asText(source) : unset,
  );
  const bytes = review.trimEnd() + (COMMENT_JOB.exec(template(ci))?.[0] ?? '\n');
  createFilesAtomically([{ path: path.join(dir, name), bytes }]);
  const notes = [
    `In ${name}, install what the command needs, and put --namespace or --allow under BERTH_FLAGS.`,
    ...notesOnSubfolder(dir, ci),
    ...(source
      ? []
      : [
          'Set the CI variable BERTH_PACKAGE to a Git URL or tarball of Berth, which is not on the npm registry.',
        ]),
  ];
  return { files: [{ path: name, action: 'created' }], notes };
}

/** Never a version range, which npm would look up on the registry. */
function sourceOfBerth({ cwd, dir, packageRoot }: RenderOptions): string | undefined {
  const file = path.join(dir, 'package.json');
  const manifest = fs.existsSync(file) ? parsePackageJson(readText(file, cwd), 'package.json') : {};
  const { name } = ownManifest(packageRoot);
  const spec = textOf(getIn(manifest, ['devDependencies', name]) ?? getIn(manifest, ['dependencies', name]));
  return remoteOf(packageRoot) ?? (spec && /^file:(?!\.\.|\/).*\.tgz$/.test(spec) ? spec : undefined);
}

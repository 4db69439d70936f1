import fs from 'node:fs';
import path from 'node:path';
import { isInside, realPath, reasonOf, shownPath } from '../../base/source/disk';
import { FILES_FOLDER } from '../../base/source/listing';
import { mountableNames } from '../../base/source/mounted';
import { quote } from '../../base/diagnostics/words';
import { digestOf, hashOf } from '../../base/values/digest';
import { filesIn } from './chart-sources';
import { HelmFault } from './fault';

export interface Chart {
  /** Absolute, so that Helm cannot take it for a chart in a repository. */
  readonly path: string;
  /** Of every file's name and bytes. */
  readonly digest: string;
  /** The files of a chart folder that have CRLF line ends, from `config/files/`. */
  readonly filesWithCrlf: readonly string[];
}

/** Neither `..` nor a link may lead out of `config/files/`, since a template can publish any file of its chart. */
export function readChart(configDir: string, written: string): Chart {
  const folder = path.join(realPath(configDir), FILES_FOLDER);
  const shown = (file: string): string => quote(shownPath(folder, file));
  const chart = findChart(folder, written, configDir);
  try {
    const files = filesIn(chart, (file) => {
      if (!isInside(folder, fs.realpathSync.native(file))) throw outside(shown(file));
    });
    const filesWithCrlf = files
      .map(([name, bytes]) => ({ file: path.join(chart, name), bytes }))
      .filter(({ file, bytes }) => file !== chart && bytes.includes('\r\n'))
      .map(({ file }) => shownPath(folder, file));
    const digest = digestOf(files.map(([name, bytes]) => [name, hashOf(bytes.toString('latin1'))]));
    return { path: chart, digest, filesWithCrlf };
  } catch (error) {
    if (error instanceof HelmFault) throw error;
    const message = `Cannot read the chart ${shown(chart)}: ${reasonOf(error)}.`;
    throw new HelmFault('unknown-reference', message, 'Make each of its files readable.');
  }
}

/** As for a mounted file, a path starts from `config/files/`, or else from `config/`. */
function findChart(folder: string, written: string, configDir: string): string {
  if (path.isAbsolute(written) || !isInside(folder, path.resolve(folder, written)))
    throw outside(quote(written));
  const spellings = [written, written.replace(/^(?:\.\/)?files\//, '')];
  const found = spellings.map((each) => path.resolve(folder, each)).find(fs.existsSync);
  if (found !== undefined) return found;
  throw new HelmFault(
    'unknown-reference',
    `There is no chart ${quote(written)} under config/files/.`,
    mountableNames(configDir)().didYouMean(written) ??
      'Berth fetches nothing. Run "helm pull CHART --destination config/files/charts", and give the path from config/files/.',
  );
}

function outside(name: string): HelmFault {
  return new HelmFault(
    'invalid-value',
    `${name} leads outside config/files/.`,
    'Put the whole chart, not a link to it, under config/files/, and give its path from there.',
  );
}

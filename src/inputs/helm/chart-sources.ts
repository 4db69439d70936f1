import fs from 'node:fs';
import path from 'node:path';
import { shownPath } from '../../base/source/disk';

/** A chart's files by their paths inside it. The text is Latin-1, so that any bytes can be written back unchanged. */
export type ChartSources = ReadonlyMap<string, string>;

const PACKAGED_SUBCHART = /^((?:charts\/[^/]+\/)*charts\/[^/]+)\.tgz$/;

/** Reads a chart's folder or archive, and unpacks each subchart that is an archive. */
export function chartSources(chart: string): ChartSources {
  const files = fs.statSync(chart).isDirectory() ? filesIn(chart) : unpack(fs.readFileSync(chart));
  return new Map(withSubcharts(files).map(([name, bytes]) => [name, bytes.toString('latin1')]));
}

/** A template's `{{ … }}`. One that is never closed runs to the end, which keeps the search linear. */
export const ACTION = /\{\{[^]*?(?:\}\}|$)/g;

export function actionsIn(texts: readonly string[]): string[] {
  return texts.flatMap((text) => text.match(ACTION) ?? []);
}

type ChartFile = readonly [name: string, bytes: Buffer];

/** The files of a chart's folder, or the archive itself. `beforeReading` gets each path, and may throw. */
export function filesIn(chart: string, beforeReading?: (file: string) => void): ChartFile[] {
  const under = (file: string): ChartFile[] => {
    beforeReading?.(file);
    const stats = fs.statSync(file);
    if (stats.isFile()) return [[shownPath(chart, file), fs.readFileSync(file)]];
    const names = stats.isDirectory() ? fs.readdirSync(file).sort() : [];
    return names.flatMap((name) => (name === '.git' ? [] : under(path.join(file, name))));
  };
  return under(chart);
}

function withSubcharts(files: readonly ChartFile[]): ChartFile[] {
  return files.flatMap((file) => {
    const folder = PACKAGED_SUBCHART.exec(file[0])?.[1];
    if (folder === undefined) return [file];
    return withSubcharts(unpack(file[1])).map(([name, bytes]): ChartFile => [`${folder}/${name}`, bytes]);
  });
}

/** An archive holds one folder, whose name is left out. Helm applies no `.helmignore` to an archive. */
function unpack(archive: Buffer): ChartFile[] {
  // eslint-disable-next-line @typescript-eslint/no-require-imports -- Most runs read no archive.
  const { Parser } = require('tar') as typeof import('tar');
  const files: ChartFile[] = [];
  const parser = new Parser({
    onReadEntry(entry) {
      const [, ...steps] = path.posix.normalize(entry.path).split(/[/\\]/);
      const name = steps.join('/');
      const isKept = entry.type === 'File' && name !== '' && name !== '.helmignore' && !steps.includes('..');
      const chunks: Buffer[] = [];
      entry.on('end', () => isKept && files.push([name, Buffer.concat(chunks)]));
      entry.on('data', (chunk: Buffer) => chunks.push(chunk));
    },
  });
  // Helm itself reports an archive that cannot be read, unless it ignores that file.
  parser.on('error', () => undefined);
  parser.end(archive);
  return files;
}

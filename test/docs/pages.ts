import fs from 'node:fs';
import path from 'node:path';
import { ROOT } from '../support/repo';

/** The README and the manual, relative to the repository. */
export const PAGES = [
  'README.md',
  ...fs
    .readdirSync(path.join(ROOT, 'docs'))
    .filter((name) => name.endsWith('.md'))
    .map((name) => `docs/${name}`),
];

const FENCED = /^( *)(`{3,})(\w*).*\n([^]*?)^\1\2$/gm;

export function readPage(page: string): string {
  return fs.readFileSync(path.resolve(ROOT, page), 'utf8');
}

/** The page's fenced blocks in one of `languages`, each with the line on which it starts. */
export function blocksOf(page: string, ...languages: string[]) {
  const text = readPage(page);
  return [...text.matchAll(FENCED)]
    .filter(([, , , language]) => languages.includes(language!))
    .map(({ 1: indent, 4: body, index }) => ({
      at: `${page}:${text.slice(0, index).split('\n').length}`,
      text: body!.replace(new RegExp(`^${indent}`, 'gm'), ''),
    }));
}

export function proseOf(page: string): string {
  return readPage(page).replace(FENCED, '');
}

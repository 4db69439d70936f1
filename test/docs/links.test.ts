import fs from 'node:fs';
import path from 'node:path';
import { ROOT } from '../support/repo';
import { PAGES, proseOf, readPage } from './pages';

/** The fragments that GitHub gives a page's headings. */
function anchorsOf(file: string) {
  return [...proseOf(file).matchAll(/^#+ (.*)/gm)].map(([, heading]) =>
    heading!
      .toLowerCase()
      .replace(/[^\w -]/g, '')
      .replaceAll(' ', '-'),
  );
}

function resolves(page: string, link: string) {
  const [target, anchor] = link.split('#');
  const file = target ? path.join(ROOT, page, '..', decodeURI(target)) : path.join(ROOT, page);
  return fs.existsSync(file) && (!anchor || anchorsOf(file).includes(anchor));
}

function relativeLinksOf(page: string) {
  const prose = proseOf(page).replace(/`[^`\n]*`/g, '');
  const links = [...prose.matchAll(/\]\(([^)\s]+)|(?:src|srcset|href)="([^"]+)"/g)];
  return links.map(([, markdown, html]) => (markdown ?? html)!).filter((link) => !/^[a-z]+:/.test(link));
}

test.each(PAGES)('every relative link in %s resolves', (page) => {
  expect(relativeLinksOf(page).filter((link) => !resolves(page, link))).toEqual([]);
});

test('the README links to every page of the manual', () => {
  const linked = relativeLinksOf('README.md').map((link) => link.split('#')[0]);
  expect(PAGES.filter((page) => page !== 'README.md' && !linked.includes(page))).toEqual([]);
});

test.each(PAGES)('%s never fetches Berth from the npm registry', (page) => {
  const fetching =
    /\b(npx( -y| --yes)?|(npm|pnpm|yarn) (i|install|add|exec|dlx)( -[\w-]+)*) (cdk8s-)?berth(?![\w-])/;
  expect(readPage(page)).not.toMatch(fetching);
});

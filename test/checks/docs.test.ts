import fs from 'node:fs';
import path from 'node:path';
import { parseAllDocuments } from 'yaml';
import { ROOT } from '../support/repo';
import { diagnosticsOf } from './documents';

const page = fs.readFileSync(path.join(ROOT, 'docs', 'checks.md'), 'utf8');
const codes = [...page.matchAll(/^\| \[`([a-z-]+)`\]\(#\1\) +\| (\w+)/gm)].map(([, code, severity]) => [
  code,
  severity,
]);

function exampleUnder(heading: string): object[] {
  const section = page.slice(page.indexOf(`# ${heading}\n`));
  return parseAllDocuments(/```yaml\n(.*?)```/s.exec(section)![1]!).map((document) => document.toJS());
}

test.each(codes)('the example of %s in docs/checks.md gives that %s and nothing else', (code, severity) => {
  expect(diagnosticsOf(...exampleUnder('Placement'), ...exampleUnder(code!))).toMatchObject([
    { code, severity },
  ]);
});

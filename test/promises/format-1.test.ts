import fs from 'node:fs';
import path from 'node:path';
import { parseAllDocuments } from 'yaml';
import { berth } from '../support/cli';
import { readTree, ROOT, tempRepo } from '../support/repo';

const FROZEN = path.join(ROOT, 'test/fixtures/format-1');

function objectsByIdentity(dist: string): Record<string, any> {
  const entries = Object.entries(readTree(dist))
    .filter(([name]) => name.endsWith('.yaml'))
    .flatMap(([name, text]) =>
      parseAllDocuments(text).map((document) => [name.split('/')[0], document.toJS()]),
    );
  return Object.fromEntries(
    entries.map(([folder, one]) => [
      `${folder} ${one.kind} ${one.metadata.namespace}/${one.metadata.name}`,
      one,
    ]),
  );
}

function frozenCopy(): string {
  const cwd = tempRepo();
  fs.cpSync(FROZEN, cwd, { recursive: true });
  return cwd;
}

test('a format-1 repository synthesizes over its own output, and no object, pod template or selector changes', async () => {
  const cwd = frozenCopy();
  expect((await berth(cwd, ['synth'])).status).toBe(0);
  const [before, after] = [
    objectsByIdentity(path.join(FROZEN, 'dist')),
    objectsByIdentity(path.join(cwd, 'dist')),
  ];
  expect(Object.keys(before).length).toBeGreaterThan(25);
  expect(after).toMatchObject(before);
  for (const [identity, { spec }] of Object.entries(before)) {
    const { template, selector } = after[identity].spec ?? {};
    expect({ identity, template, selector }).toEqual({
      identity,
      template: spec?.template,
      selector: spec?.selector,
    });
  }
});

test('its output serves as the base of a diff, which finds nothing to do', async () => {
  const { status, stdout } = await berth(frozenCopy(), ['diff', '--format', 'json']);
  expect(status).toBe(0);
  expect(JSON.parse(stdout)).toMatchObject({ changes: [], routes: [], hazards: [] });
});

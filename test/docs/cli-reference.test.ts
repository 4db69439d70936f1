import { cliReference, helpTexts } from '../../scripts/cli-reference';
import { readPage } from './pages';

test('docs/cli.md is what `npx tsx scripts/cli-reference.ts` writes', () => {
  expect(readPage('docs/cli.md')).toBe(cliReference());
});

describe.each([...helpTexts()])('the help of %s', (name, help) => {
  const examples = help.split('\nExamples:\n')[1]?.trim().split('\n') ?? [];

  test('has examples of it', () => {
    expect(examples.filter((line) => line.includes(name))).not.toEqual([]);
  });

  test('has examples with no flag that their command lacks', () => {
    for (const line of examples) {
      const call = line.slice(line.lastIndexOf('berth '));
      const [, own] = [...helpTexts()].findLast(([command]) => call.startsWith(command))!;
      for (const [flag] of call.matchAll(/(?<= )--[\w-]+/g))
        expect(own).toMatch(new RegExp(`^  (-\\w, )?${flag} `, 'm'));
    }
  });
});

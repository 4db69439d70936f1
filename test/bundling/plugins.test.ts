import { build } from 'esbuild';
import manifest from '../../package.json';
import { steadyYamlParser } from '../../scripts/bundling/plugins';
import { tempRepo } from '../support/repo';

const STATE = '{ const state = {\n...DEFAULT_PARSER_OPTIONS }; console.log(state); }';

async function bundled(file: string, text: string): Promise<string> {
  const { outputFiles } = await build({
    absWorkingDir: tempRepo({ [file]: text }),
    entryPoints: [file],
    write: false,
    logLevel: 'silent',
    plugins: [steadyYamlParser],
  });
  return outputFiles[0]!.text;
}

test('js-yaml is pinned, since the build edits it', () => {
  expect(manifest.dependencies['js-yaml']).toMatch(/^\d+\.\d+\.\d+$/);
});

test("the edit puts a key in front of the parser's state", async () => {
  expect(await bundled('js-yaml.mjs', STATE)).toMatch(/filename: "",\s*\.\.\.DEFAULT_PARSER_OPTIONS/);
});

test.each([
  ['renames the state', 'js-yaml.mjs', STATE.replaceAll('state', 'parser')],
  ['has two such states', 'js-yaml.mjs', STATE + STATE],
  ['renames its file', 'index.mjs', STATE],
])('the build fails if js-yaml %s', async (_, file, text) => {
  await expect(bundled(file, text)).rejects.toThrow('update or remove steadyYamlParser');
});

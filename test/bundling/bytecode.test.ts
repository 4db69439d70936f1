/**
 * What a test changes in `process` reaches only the modules in Jest's sandbox.
 * @jest-environment node
 */
import { spawnSync } from 'node:child_process';
import fs from 'node:fs';
import path from 'node:path';
import { loadFromBytecode, saveBytecode } from '../../scripts/bundling/bytecode';
import { withUsageInCapitals } from '../support/bundle';
import { ROOT, tempRepo } from '../support/repo';

async function savedBundle(): Promise<string> {
  const file = path.join(tempRepo({ 'cli.js': 'module.exports = { startApp: () => "one" };' }), 'cli.js');
  await saveBytecode(file, ({ startApp }) => startApp());
  return file;
}

function change(file: string, edit: (text: string) => string): void {
  fs.writeFileSync(file, edit(fs.readFileSync(file, 'latin1')), 'latin1');
}

test('the Node.js that saved the bytecode loads it', async () => {
  expect(loadFromBytecode(await savedBundle())?.startApp()).toBe('one');
});

test.each([
  ['release', 'version', 'v20.0.0'],
  ['platform', 'platform', 'aix'],
  ['architecture', 'arch', 'mips'],
  ['V8', 'versions', { ...process.versions, v8: `${process.versions.v8}1` }],
  ['build of the same release', 'execPath', __filename],
])('bytecode from another %s is not used', async (_, key, value) => {
  const real = Object.getOwnPropertyDescriptor(process, key)!;
  Object.defineProperty(process, key, { ...real, value });
  const file = await savedBundle().finally(() => Object.defineProperty(process, key, real));
  expect(loadFromBytecode(file)).toBeUndefined();
});

test.each<[string, (file: string) => void]>([
  ['the source has an edit of the same length', (file) => change(file, (text) => text.replace('one', 'two'))],
  ['it is damaged', (file) => change(`${file}.cache`, (text) => text.replace(/one(?![^]*one)/, 'two'))],
  ['it is cut short', (file) => change(`${file}.cache`, (text) => text.slice(0, -8))],
  ['it is empty', (file) => change(`${file}.cache`, () => '')],
  ['it is missing', (file) => fs.rmSync(`${file}.cache`)],
])('bytecode is not used if %s', async (_, spoil) => {
  const file = await savedBundle();
  spoil(file);
  expect(loadFromBytecode(file)).toBeUndefined();
});

describe('the built command', () => {
  /** Runs `berth --help` on a copy of the build, and tells whether the bundle was loaded from its source. */
  function helpOf(edit: (text: string) => string) {
    const spy = 'process.on("exit", () => console.error(Object.keys(require.cache).join()));';
    const dir = tempRepo({ 'spy.js': spy });
    for (const name of ['package.json', 'lib/bin.js', 'lib/bundle'])
      fs.cpSync(path.join(ROOT, name), path.join(dir, name), { recursive: true });
    change(path.join(dir, 'lib/bundle/cli.js'), edit);
    const args = ['--require', './spy.js', 'lib/bin.js', '--help'];
    const env = { NODE_DISABLE_COMPILE_CACHE: '1' };
    const { stdout, stderr } = spawnSync(process.execPath, args, { cwd: dir, env, encoding: 'utf8' });
    return { help: stdout, fromSource: stderr.includes('cli.js') };
  }

  test('starts from its bytecode', () => {
    expect(helpOf((text) => text)).toEqual({ help: expect.stringMatching(/^Usage:/), fromSource: false });
  });

  test('runs an edit of the same length', () => {
    const edited = helpOf(withUsageInCapitals);
    expect(edited).toEqual({ help: expect.stringMatching(/^USAGE:/), fromSource: true });
  });
});

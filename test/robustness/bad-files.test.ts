import fs from 'node:fs';
import path from 'node:path';
import { berth } from '../support/cli';
import { asOrdinaryUser, snapshot } from '../support/faults';
import { tempRepo, writeFiles } from '../support/repo';
import { errorsOf, RESOURCE, SAMPLE, synthesizedRepo } from './sample';

const changed = (from: string, to: string) => RESOURCE.replace(from, to);

const MANIFEST = 'apiVersion: apps/v1\nkind: Deployment\nmetadata:\n  name: api\n';

async function expectSynthToFail(cwd: string, cause: RegExp): Promise<void> {
  const before = snapshot(path.join(cwd, 'dist'));
  const { status, stdout, stderr } = await berth(cwd, ['synth', '--allow-empty', 'eu']);
  expect({ status, stdout }).toEqual({ status: 1, stdout: '' });
  expect(stderr).toMatch(cause);
  expect(snapshot(path.join(cwd, 'dist'))).toEqual(before);
}

describe('one error names the file, the line, the cause and the remedy', () => {
  test.each<[string, string | Buffer, string, number, RegExp]>([
    ['a tab', changed('  cpu', '\tcpu'), 'syntax', 15, /tab.*spaces/],
    ['a duplicate key', `${RESOURCE}  cpu: 1\n`, 'duplicate', 20, /"cpu"/],
    ['conflict markers', `${RESOURCE}<<<<<<< HEAD\n=======\n>>>>>>> main\n`, 'syntax', 20, /conflict/],
    ['memory: 256m', changed('512Mi', '256m'), 'invalid-value', 16, /256Mi/],
    ['memory: 512MB', changed('512Mi', '512MB'), 'invalid-value', 16, /512Mi/],
    ['cpu: 0,5', changed('500m', '0,5'), 'invalid-value', 15, /0\.5/],
    ['cpu: 0,5 in braces', `${RESOURCE}  limits: {cpu: 1,5}\n`, 'syntax', 20, /1\.5/],
    ['hosting.replicas', changed('minReplicas', 'replicas'), 'unknown-field', 17, /minReplicas/],
    ['replicas at the top', `${RESOURCE}replicas: 2\n`, 'unknown-field', 20, /minReplicas/],
    ['nodepool', changed('nodePool', 'nodepool'), 'unknown-field', 18, /"nodePool"/],
    ['an env name with no value', changed(' Zürich', ''), 'invalid-value', 5, /CITY.*""/s],
    ['a non-breaking space', changed('cpu: ', 'cpu:\u00a0'), 'syntax', 15, /non-breaking/],
    ['non-breaking indentation', changed('  memory', '\u00a0\u00a0memory'), 'syntax', 16, /non-breaking/],
    ['Latin-1 bytes', Buffer.from(RESOURCE, 'latin1'), 'syntax', 5, /Latin-1.*UTF-8/],
    ['a Kubernetes manifest', `${RESOURCE}---\n${MANIFEST}`, 'invalid-value', 21, /berth import/],
    ['a Helm template', changed('500m', '{{ .Values.cpu }}'), 'syntax', 15, /Helm.*berth import/],
    [
      'a hosting block with no kind',
      `${RESOURCE}---\nhosting:\n  cpu: 1\n`,
      'invalid-value',
      21,
      /kind: Resource/,
    ],
    ['a resource with no kind', changed('kind: Resource\n', ''), 'invalid-value', 1, /kind: Resource/],
    ['a list as a document', `${RESOURCE}---\n- name: api\n`, 'invalid-value', 21, /list/],
    ['__proto__ as a key', changed('CITY', '__proto__'), 'invalid-value', 5, /__proto__/],
    ['"<<" as a key', changed('CITY', '"<<"'), 'invalid-value', 5, /<</],
    ['__proto__ as a namespace', `${RESOURCE}namespace: __proto__\n`, 'invalid-value', 20, /__proto__/],
    ['constructor as a field', `${RESOURCE}constructor: 1\n`, 'unknown-field', 20, /constructor/],
    [
      'constructor as a pool',
      changed('Pool: general', 'Pool: constructor'),
      'unknown-node-pool',
      18,
      /general/,
    ],
  ])('%s', async (_, text, code, line, cause) => {
    const cwd = await synthesizedRepo();
    writeFiles(cwd, { 'config/web.yaml': text });
    const errors = await errorsOf(cwd);
    expect(errors).toMatchObject([{ file: 'config/web.yaml', code, line }]);
    expect(`${errors[0].message} ${errors[0].hint}`).toMatch(cause);
    await expectSynthToFail(cwd, new RegExp(`config/web.yaml:${line}:`));
  });

  test('a cluster that does not parse is not also reported as missing', async () => {
    const errors = await errorsOf(
      tempRepo({ ...SAMPLE, 'config/cluster.yaml': 'kind: Cluster\nname: eu\n\tx: 1' }),
    );
    expect(errors).toMatchObject([{ file: 'config/cluster.yaml', code: 'syntax' }]);
  });
});

describe('what cannot be read never counts as no resources', () => {
  const remove = (file: string) => fs.rmSync(file, { recursive: true });

  test.each<[string, (config: string) => void, RegExp]>([
    [
      'a dangling link to a file',
      (config) => fs.symlinkSync('gone', `${config}/a.yaml`),
      /a\.yaml is a symbolic link/,
    ],
    [
      'a dangling link to a folder',
      (config) => fs.symlinkSync('../gone', `${config}/team`),
      /team is a symbolic link/,
    ],
    ['a link to itself', (config) => fs.symlinkSync('a.yaml', `${config}/a.yaml`), /a\.yaml.*loop/],
    ['a link to a device', (config) => fs.symlinkSync('/dev/null', `${config}/a.yaml`), /not a regular file/],
    ['a missing config folder', remove, /config does not exist/],
    ['an empty config folder', (config) => (remove(config), fs.mkdirSync(config)), /config is empty/],
    [
      'a config folder of empty files',
      (config) => fs.readdirSync(config).forEach((name) => fs.truncateSync(`${config}/${name}`)),
      /config is empty/,
    ],
  ])('%s', async (_, damage, cause) => {
    const cwd = await synthesizedRepo();
    damage(path.join(cwd, 'config'));
    await expectSynthToFail(cwd, cause);
    expect(await errorsOf(cwd)).toHaveLength(1);
  });

  test.each(['config/team/api.yaml', 'config/team', 'config'])('an unreadable %s', async (name) => {
    const cwd = await synthesizedRepo({
      ...SAMPLE,
      'config/team/api.yaml': changed('name: web', 'name: api'),
    });
    await asOrdinaryUser(cwd, { [name]: 0o000 }, () =>
      expectSynthToFail(cwd, new RegExp(`Cannot read ${name}: permission denied`)),
    );
  });
});

import fs from 'node:fs';
import path from 'node:path';
import { parse, parseAllDocuments, stringify } from 'yaml';
import { tempRepo } from '../support/repo';
import { CLUSTER, RESOURCE, SAMPLE, synthesize, TABLE } from './sample';

type Files = Record<string, string | Buffer>;

function eachFile(change: (text: string) => string | Buffer, extension = '.yaml'): Files {
  return Object.fromEntries(
    Object.entries(SAMPLE).map(([name, text]) => [name.replace('.yaml', extension), change(text)]),
  );
}

function resourceWith(from: string | RegExp, to: string): Files {
  expect(RESOURCE).toMatch(from);
  return { ...SAMPLE, 'config/web.yaml': RESOURCE.replace(from, to) };
}

const crlf = (text: string) => text.replaceAll('\n', '\r\n');
const utf16 = (text: string) => Buffer.from(`\ufeff${crlf(text)}`, 'utf16le');

let clean: Record<string, string>;
beforeAll(async () => {
  clean = await synthesize(tempRepo(SAMPLE));
});

test('the clean files give their values as written', () => {
  const deployment = parseAllDocuments(clean['eu/default/web.k8s.yaml']!, { version: '1.1' })[0]!.toJS();
  expect(deployment.spec).toMatchObject({ replicas: 3, strategy: { type: 'Recreate' } });
  const values = deployment.spec.template.spec.containers[0].env.map(({ value }: any) => value);
  expect(values).toEqual(['Zürich', 'true', 'no', '1.10', 'one\ntwo\n']);
});

test.each<[string, Files]>([
  ['a byte-order mark', eachFile((text) => `\ufeff${text}`)],
  ['CRLF', eachFile(crlf)],
  ['UTF-16 from PowerShell', eachFile(utf16)],
  ['big-endian UTF-16', eachFile((text) => utf16(text).swap16())],
  ['no final line break', eachFile((text) => text.trimEnd())],
  ['the extension .YML', eachFile((text) => text, '.YML')],
  ['JSON', eachFile((text) => JSON.stringify(parse(text)), '.json')],
  ['JSON with tabs, in UTF-16', eachFile((text) => utf16(JSON.stringify(parse(text), null, '\t')), '.JSON')],
  ['flow style', eachFile((text) => stringify(parse(text), { collectionStyle: 'flow' }))],
  ['a directive and document markers', eachFile((text) => `%YAML 1.2\n---\n${text}...\n`)],
  ['empty documents', eachFile((text) => `---\n# none\n---\n${text}---\n---\n`)],
  ['empty files', { ...SAMPLE, 'config/a.yaml': '', 'config/b.json': '\n', 'config/c.yml': '# later' }],
  ['one file for all', { 'config/all.yaml': [TABLE, RESOURCE, CLUSTER].join('---\n') }],
  [
    'files joined with their byte-order marks',
    { 'config/all.yaml': `\ufeff${CLUSTER}\ufeff---\n${RESOURCE}\ufeff---\n${TABLE}` },
  ],
  [
    'accents in names of files',
    { 'config/équipe/tout à fait.yaml': [CLUSTER, RESOURCE, TABLE].join('---\n') },
  ],
  [
    'anchors and merge keys',
    resourceWith(
      'hosting:\n  cpu: 500m\n',
      'x-small: &small {cpu: 500m, memory: 1Mi}\nhosting:\n  <<: *small\n',
    ),
  ],
  ['quoted numbers', resourceWith(/: (3|8080)$/gm, ': "$1"')],
  ['unquoted true, no and 1.10', resourceWith(/"/g, '')],
  ['recreate in lower case', resourceWith('Recreate', 'recreate')],
  ['a bracket closed under its key', resourceWith('ports:\n  - port: 8080', 'ports: [\n  {port: 8080},\n]')],
  [
    "editors' swap, lock and backup files",
    {
      ...SAMPLE,
      ...Object.fromEntries(
        [
          '.web.yaml.swp',
          'web.yaml~',
          '#web.yaml#',
          '._web.yaml',
          '~$web.yaml',
          'web.yaml.bak',
          'web.yaml.orig',
        ].map((name) => [`config/${name}`, RESOURCE]),
      ),
    },
  ],
])('%s: the same output', async (_, files) => {
  expect(await synthesize(tempRepo(files))).toEqual(clean);
});

test("a config folder behind a link, with Emacs' lock in it: the same output", async () => {
  const cwd = tempRepo();
  fs.symlinkSync(path.join(tempRepo(SAMPLE), 'config'), path.join(cwd, 'config'));
  fs.symlinkSync('someone@host.1234', path.join(cwd, 'config/.#web.yaml'));
  expect(await synthesize(cwd)).toEqual(clean);
});

test('"constructor" works as every kind of name and key', async () => {
  const named = (text: string) =>
    text.replace(/\b(eu|web|jobs|general|zone|pool|a|train|CITY)\b/g, 'constructor');
  const extra = `namespace: constructor
labels: {constructor: a}
annotations: {constructor: a}
overrides: {constructor: {podLabels: {constructor: b}}}
objects: [{apiVersion: v1, kind: ConfigMap, metadata: {name: constructor}, data: {constructor: c}}]
`;
  const output = await synthesize(
    tempRepo({ ...eachFile(named), 'config/web.yaml': named(RESOURCE) + extra }),
  );
  const objects = parseAllDocuments(output['constructor/constructor/constructor.k8s.yaml']!).map((it) =>
    it.toJS(),
  );
  const { metadata, spec } = objects.find(({ kind }) => kind === 'Deployment');
  const pod = spec.template;
  const maps = [metadata.labels, metadata.annotations, pod.metadata.labels, pod.spec.nodeSelector];
  expect(maps.map((map) => map.constructor)).toEqual(['a', 'a', 'b', 'constructor']);
  expect(pod.spec.containers[0].env[0]).toEqual({ name: 'constructor', value: 'Zürich' });
  expect(objects.find(({ kind }) => kind === 'ConfigMap').data).toEqual({ constructor: 'c' });
  expect(output['constructor/default/constructor.routing.k8s.yaml']).toMatch(/"runner": ?"constructor"/);
});

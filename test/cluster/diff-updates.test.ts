import type { KubeObject } from '../../src/values/object';
import { platformEdits } from '../diff/platform-edits';
import { object } from '../diff/support';
import { useControlPlane } from './support/control-plane';
import { createNamespace, keyOf, refusedAmong } from './support/revisions';
import { APPLY_MODES } from './support/sync';

const cluster = useControlPlane();

test.each(APPLY_MODES)('the server refuses what the table of platform edits says, under %s-side apply', async (mode) => {
  await createNamespace(cluster, mode);
  const edits = platformEdits(mode);
  expect(await refusedAmong(cluster, mode, edits.map(([, before]) => before))).toEqual([]);
  const refused = await refusedAmong(cluster, mode, edits.map(([, , after]) => after));
  expect(
    edits.map(([title, , after]) => `${title}: ${refused.includes(keyOf(after)) ? 'refused' : 'applies'}`),
  ).toEqual(edits.map(([title, , , outcome]) => `${title}: ${outcome}`));
});

test('exp', async () => {
  const L = ['T7', 'U7', 'T7 U7', 'U7 T7', 'T7 T8', 'T7 U7 T8', 'T8 T7 U7', 'T7 T8 U7', 'T8', 'T7 U7 T8 U8', 'T7 U7x', 'T7x U7', 'T7 U7 T8x', 'T7 U7 S7'];
  const P: any = { T: 'TCP', U: 'UDP', S: 'SCTP' };
  const ports = (l: string) => l.split(' ').map((p) => ({ name: p.slice(0, 2).toLowerCase(), port: +p[1]!, protocol: P[p[0]!], targetPort: p[2] ? 99 : +p[1]! }));
  const pairs = L.flatMap((a) => L.map((b) => [a, b] as const));
  const mk = (side: 0 | 1) => pairs.map((p, i) => object('v1', 'Service', { spec: { selector: {a: 'v' + side}, ports: ports(p[side]) } }, `s${i}`)) as KubeObject[];
  await refusedAmong(cluster, 'client', mk(0));
  const refused = await refusedAmong(cluster, 'client', mk(1));
  const live = new Map((await cluster.list('v1', 'Service', 'default')).map((s: any) => [s.metadata.name, s.spec.ports ?? []]));
  const show = (ps: any[]) => ps.map((p) => `${p.protocol[0]}${p.port}${p.targetPort === 99 ? 'x' : ''}${p.name[0] !== p.protocol[0].toLowerCase() ? '!' : ''}`).sort().join(' ');
  require('fs').writeFileSync('/tmp/diff-ports.txt', pairs.map(([a, b], i) => `${a} -> ${b}: ${refused.includes(`Service/s${i}`) ? 'REFUSED' : show(live.get(`s${i}`)) === show(ports(b)) ? 'ok' : 'GOT ' + show(live.get(`s${i}`))}`).join('\n'));
});

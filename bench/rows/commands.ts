/** Other work against a plain `berth synth` into an empty folder. */
import assert from 'node:assert/strict';
import fs from 'node:fs';
import path from 'node:path';
import { namespacesOf, service, services, writeConfig, writeResource } from '../fleet';
import { scripted } from '../measure';
import { assertGives, assertSameObjects, manifestsIn, readObjects } from '../objects';
import { grouped, type Row } from '../row';
import { berthCommand, berthSynth, cdk8sSynth } from '../tools';

export const hundredThousand: Row = {
  name: '100k',
  async prepare(dir, sized) {
    const [subject, peer] = [sized(100_000), sized(10_000)].map((count) => {
      const [cwd, fleet] = [path.join(dir, String(count)), services(count)];
      writeConfig(cwd, fleet, 1);
      const files = count + namespacesOf(fleet).length;
      return { ...berthSynth(cwd, `berth synth of ${grouped(count)}`), count, files };
    });
    assert.ok(subject && peer);
    for (const tool of [subject, peer]) {
      await tool.run();
      assert.equal(manifestsIn(tool.output).length, tool.files);
    }
    return {
      title: `${grouped(subject.count)} resources`,
      agreement: 'Each resource and namespace has its file.',
      subject,
      peers: [{ contender: peer, maxCpu: 12 }],
      maxBytes: 2e9,
    };
  },
};

export const diff: Row = {
  name: 'diff',
  async prepare(dir, sized) {
    const fleet = services(sized(10_000));
    writeConfig(dir, fleet, 1);
    await berthSynth(dir).run();
    const changed = { ...service(1), cpu: '950m' };
    writeResource(dir, changed);
    const commands = [`${berthCommand('diff', '--format', 'json')} > diff.json`];
    const subject = scripted('berth diff', { cwd: dir, commands });
    await subject.run();
    const report = JSON.parse(fs.readFileSync(path.join(dir, 'diff.json'), 'utf8')) as {
      changes: { kind: string; name: string }[];
    };
    assert.deepEqual(
      report.changes.map(({ kind, name }) => [kind, name]),
      [['Deployment', changed.name]],
    );
    return {
      title: `A diff of one change in ${grouped(fleet.length)} resources`,
      agreement: 'It reports that change and no other.',
      subject,
      peers: [{ contender: berthSynth(dir, 'berth synth', 'fresh'), maxCpu: 1.5 }],
    };
  },
};

export const throughCdk8s: Row = {
  name: 'cdk8s',
  async prepare(dir, sized) {
    const fleet = services(sized(10_000));
    writeConfig(dir, fleet, 1);
    const [subject, peer] = [cdk8sSynth(dir), berthSynth(dir, 'berth synth', 'fresh')];
    await peer.run();
    const expected = readObjects(peer.output);
    await assertGives(subject, expected);
    return {
      title: `${grouped(fleet.length)} resources through cdk8s synth`,
      agreement: `Both commands give the same ${grouped(expected.size)} objects.`,
      subject,
      peers: [{ contender: peer }],
    };
  },
};

export const rerun: Row = {
  name: 'rerun',
  async prepare(dir, sized) {
    const fleet = services(sized(10_000));
    writeConfig(dir, fleet, 1);
    const subject = scripted('berth synth again', { cwd: dir, commands: [berthCommand('synth')] });
    const peer = berthSynth(dir, 'berth synth into an empty folder', 'fresh');
    const dist = path.join(dir, 'dist');
    await subject.run();
    const before = stampsIn(dist);
    await subject.run();
    assert.deepEqual(stampsIn(dist), before);
    await peer.run();
    assertSameObjects(subject.name, readObjects(dist), readObjects(peer.output));
    return {
      title: `${grouped(fleet.length)} unchanged resources`,
      agreement: `The second run rewrites none of ${grouped(before.length)} files.`,
      subject,
      peers: [{ contender: peer }],
    };
  },
};

function stampsIn(dir: string): string[] {
  return manifestsIn(dir).map((name) => {
    const { ino, mtimeMs } = fs.statSync(path.join(dir, name));
    return `${name} ${ino} ${mtimeMs}`;
  });
}

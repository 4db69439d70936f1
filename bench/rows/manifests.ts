/** The checks on rendered YAML, against a synth that writes the same objects. */
import assert from 'node:assert/strict';
import { spawnSync } from 'node:child_process';
import fs from 'node:fs';
import path from 'node:path';
import { services, writeConfig, writeFile } from '../fleet';
import { BIN, NODE, scripted } from '../measure';
import { manifestsIn } from '../objects';
import { grouped, type Row } from '../row';
import { berthCommand, berthSynth } from '../tools';

export const manifests: Row = {
  name: 'manifests',
  async prepare(dir, sized) {
    const fleet = services(sized(10_000));
    writeConfig(dir, fleet, 1);
    await berthSynth(dir, 'berth synth', 'rendered').run();
    const check = ['check', '--strict', '--manifests', 'rendered'];
    const subject = scripted('berth check --manifests', { cwd: dir, commands: [berthCommand(...check)] });

    const last = path.join('rendered', manifestsIn(path.join(dir, 'rendered')).at(-1) ?? '');
    const text = fs.readFileSync(path.join(dir, last), 'utf8');
    writeFile(dir, last, text.replace('replicas:', 'replicsa:'));
    const faulty = spawnSync(NODE, [BIN, ...check], { cwd: dir, encoding: 'utf8' });
    assert.match(faulty.stdout, /error unknown-field/);
    writeFile(dir, last, text);
    return {
      title: `A check of ${grouped(fleet.length)} rendered resources`,
      agreement: 'It finds a misspelt field in the last file, and has no finding without that.',
      subject,
      peers: [{ contender: berthSynth(dir), maxCpu: 1 }],
    };
  },
};

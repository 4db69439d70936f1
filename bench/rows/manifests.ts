/** The checks on rendered YAML, against a synth that writes the same objects. */
import assert from 'node:assert/strict';
import { spawnSync } from 'node:child_process';
import fs from 'node:fs';
import path from 'node:path';
import { services, writeConfig, writeFile } from '../fleet';
import { BIN, NODE, scripted } from '../measure';
import { assertGives, readObjects } from '../objects';
import { grouped, type Row } from '../row';
import { berthCommand, berthSynth, helm } from '../tools';

export const manifests: Row = {
  name: 'manifests',
  async prepare(dir, sized) {
    const fleet = services(sized(10_000));
    writeConfig(dir, fleet, 1);
    const [peer, renderer] = [berthSynth(dir), helm(dir, fleet)];
    await peer.run();
    const expected = readObjects(peer.output);
    await assertGives(renderer, expected);

    const rendered = fs.readFileSync(renderer.output, 'utf8');
    const last = rendered.lastIndexOf('replicas: ');
    writeFile(dir, 'faulty.yaml', `${rendered.slice(0, last)}r${rendered.slice(last)}`);
    const faulty = spawnSync(NODE, [BIN, 'check', '--manifests', 'faulty.yaml'], {
      cwd: dir,
      encoding: 'utf8',
    });
    assert.match(faulty.stdout, /error unknown-field/);

    const commands = [berthCommand('check', '--strict', '--manifests', path.basename(renderer.output))];
    const subject = scripted('berth check --manifests', { cwd: dir, commands });
    await subject.run();
    return {
      title: `A check of ${grouped(fleet.length)} rendered resources`,
      agreement: `It passes Helm's ${grouped(expected.size)} objects, and finds a misspelt field in the last workload.`,
      subject,
      peers: [{ contender: peer, maxCpu: 1 }],
    };
  },
};

/** `berth synth` into an empty folder, against other tools. */
import path from 'node:path';
import { services, writeConfig } from '../fleet';
import { averaged, NODE, scripted, shellWords } from '../measure';
import { assertGives, assertSameObjects, readObjects } from '../objects';
import { grouped, type Row } from '../row';
import { berthCommand, berthSynth, helm, helmForEach, kustomize, plainCdk8s } from '../tools';

/** One namespace's worth; a call for each of a thousand services takes over a minute. */
const HELM_SAMPLE = 50;
/** GNU time counts in hundredths of a second, which is too coarse for one short run. */
const SHORT_RUNS = 20;
/** For the tools that take about a second. */
const RUNS_PER_SAMPLE = 5;

export const thousand: Row = {
  name: '1k',
  async prepare(dir, sized) {
    const fleet = services(sized(1000));
    writeConfig(dir, fleet, 1);
    const [subject, peer] = [
      averaged(berthSynth(dir), RUNS_PER_SAMPLE),
      averaged(helm(dir, fleet), RUNS_PER_SAMPLE),
    ];
    await subject.run();
    const expected = readObjects(subject.output);
    await assertGives(peer, expected);
    return {
      title: `${grouped(fleet.length)} resources`,
      agreement: `Both tools give the same ${grouped(expected.size)} objects.`,
      subject,
      peers: [{ contender: peer, maxCpu: 1 }],
    };
  },
};

export const otherTools: Row = {
  name: 'other-tools',
  async prepare(dir, sized) {
    const fleet = services(sized(1000));
    writeConfig(dir, fleet, 1);
    const subject = averaged(berthSynth(dir), RUNS_PER_SAMPLE);
    await subject.run();
    const expected = readObjects(subject.output);
    const peers = [
      ...kustomize(dir, fleet).map((contender) => ({ contender, maxCpu: 1 / 25 })),
      { contender: averaged(plainCdk8s(dir, fleet.length), RUNS_PER_SAMPLE), maxCpu: 1 / 4 },
    ];
    for (const { contender } of peers) await assertGives(contender, expected);
    const sampled = helmForEach(dir, fleet.slice(0, HELM_SAMPLE), fleet.length);
    await assertGives(sampled, readObjects(path.join(subject.output, 'c0', 'team-0')));
    return {
      title: `${grouped(fleet.length)} resources, against other tools`,
      agreement: `All tools give the same ${grouped(expected.size)} objects.`,
      subject,
      peers: [...peers, { contender: sampled }],
    };
  },
};

export const tenThousand: Row = {
  name: '10k',
  async prepare(dir, sized) {
    const fleet = services(sized(10_000));
    writeConfig(dir, fleet, 1);
    const [subject, peer] = [berthSynth(dir), helm(dir, fleet)];
    await subject.run();
    const expected = readObjects(subject.output);
    await assertGives(peer, expected);
    return {
      title: `${grouped(fleet.length)} resources`,
      agreement: `Both tools give the same ${grouped(expected.size)} objects.`,
      subject,
      peers: [{ contender: peer, maxCpu: 1 / 2, maxMemory: 1 }],
    };
  },
};

export const tenClusters: Row = {
  name: 'clusters',
  async prepare(dir, sized) {
    const [fleet, clusters] = [services(sized(1000)), 10];
    writeConfig(dir, fleet, clusters);
    const [subject, peer] = [berthSynth(dir), helm(dir, fleet, clusters)];
    await subject.run();
    await peer.run();
    const expected = readObjects(peer.output);
    for (let index = 0; index < clusters; index++) {
      assertSameObjects(`c${index}`, readObjects(path.join(subject.output, `c${index}`)), expected);
    }
    return {
      title: `${grouped(fleet.length)} resources on ${clusters} clusters`,
      agreement: `Both tools give the same ${grouped(expected.size)} objects for each cluster.`,
      subject,
      peers: [{ contender: peer, maxCpu: 1 / 5 }],
    };
  },
};

export const startUp: Row = {
  name: 'start-up',
  async prepare(dir) {
    const fleet = services(10);
    writeConfig(dir, fleet, 1);
    const repeated = (command: (run: number) => string): { commands: string[]; weight: number } => ({
      commands: Array.from({ length: SHORT_RUNS }, (_, run) => command(run)),
      weight: 1 / SHORT_RUNS,
    });
    const synths = repeated((run) => berthCommand('synth', '--out', `runs/${run}`));
    const subject = scripted('berth synth', { cwd: dir, clean: 'runs', ...synths });
    const bare = scripted('node -e 0', {
      cwd: dir,
      ...repeated(() => shellWords(NODE, '-e', '0')),
    });
    await subject.run();
    const expected = readObjects(path.join(dir, 'runs', '0'));
    await assertGives(helm(dir, fleet), expected);
    return {
      title: `${fleet.length} resources`,
      agreement: `Berth and Helm give the same ${expected.size} objects.`,
      subject,
      peers: [{ contender: bare, maxCpu: 6 }],
    };
  },
};

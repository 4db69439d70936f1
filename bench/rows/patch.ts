/** A PATCH in a running server, against a full synth. */
import assert from 'node:assert/strict';
import { spawn, type ChildProcess } from 'node:child_process';
import { randomUUID } from 'node:crypto';
import { once } from 'node:events';
import fs from 'node:fs';
import path from 'node:path';
import { services, writeConfig, writeFile, type Service } from '../fleet';
import { BIN, CHILD_ENV, NODE, type Contender } from '../measure';
import { manifestsIn } from '../objects';
import { grouped, type Row } from '../row';
import { berthSynth } from '../tools';

const PATCHES_PER_SAMPLE = 10;
/** Loaded into the server, to tell what it has used so far. */
const PROBE = "process.on('message', () => process.send(process.resourceUsage())).channel.unref();";

interface Server {
  readonly child: ChildProcess;
  readonly origin: string;
  readonly token: string;
}

export const patch: Row = {
  name: 'patch',
  async prepare(dir, sized) {
    const fleet = services(sized(5000));
    writeConfig(dir, fleet, 1);
    await berthSynth(dir).run();
    const unpatched = textsIn(path.join(dir, 'dist'));
    const server = await serve(dir);
    const [subject, peer] = [patches(server, fleet), berthSynth(dir, 'berth synth', 'fresh')];
    try {
      await subject.run();
      await peer.run();
      assert.notDeepEqual(textsIn(peer.output), unpatched);
      assert.deepEqual(textsIn(path.join(dir, 'dist')), textsIn(peer.output));
    } catch (error) {
      server.child.kill();
      throw error;
    }
    return {
      title: `A PATCH in a running server, ${grouped(fleet.length)} resources`,
      agreement: `After ${PATCHES_PER_SAMPLE} patches the output is what a full synth writes.`,
      subject,
      peers: [{ contender: peer, maxCpu: 1 / 10 }],
      close: () => server.child.kill(),
    };
  },
};

async function serve(cwd: string): Promise<Server> {
  writeFile(cwd, 'probe.js', PROBE);
  const token = randomUUID();
  const child = spawn(NODE, ['--require', './probe.js', BIN, 'serve', '--port', '0'], {
    cwd,
    env: { ...CHILD_ENV, BERTH_TOKEN: token },
    stdio: ['ignore', 'pipe', 'ignore', 'ipc'],
  });
  const printed = await new Promise<string>((resolve, reject) => {
    child.stdout?.once('data', (chunk) => resolve(String(chunk)));
    child.once('exit', (status) => reject(new Error(`berth serve ended with status ${status}.`)));
  });
  return { child, token, origin: new URL(printed.trim()).origin };
}

/** Each request changes another resource to a value not used before. */
function patches({ child, origin, token }: Server, fleet: readonly Service[]): Contender {
  let sent = 0;
  return {
    name: 'PATCH',
    async run() {
      const [before, start] = [await usageOf(child), performance.now()];
      for (let index = 0; index < PATCHES_PER_SAMPLE; index++, sent++) {
        const response = await fetch(`${origin}/resources/${fleet[sent % fleet.length]?.name}`, {
          method: 'PATCH',
          // Synths in between outlast the server's keep-alive.
          headers: {
            authorization: `Bearer ${token}`,
            'content-type': 'application/json',
            connection: 'close',
          },
          body: JSON.stringify({ hosting: { cpu: `${1001 + sent}m` } }),
        });
        assert.equal(response.status, 200, await response.text());
      }
      const [wall, after] = [performance.now() - start, await usageOf(child)];
      const cpu = after.userCPUTime + after.systemCPUTime - before.userCPUTime - before.systemCPUTime;
      return {
        cpuSeconds: cpu / 1e6 / PATCHES_PER_SAMPLE,
        wallSeconds: wall / 1e3 / PATCHES_PER_SAMPLE,
        peakBytes: after.maxRSS * 1024,
      };
    },
  };
}

async function usageOf(child: ChildProcess): Promise<NodeJS.ResourceUsage> {
  child.send('usage');
  return (await once(child, 'message'))[0] as NodeJS.ResourceUsage;
}

function textsIn(dir: string): string[][] {
  return manifestsIn(dir).map((name) => [name, fs.readFileSync(path.join(dir, name), 'utf8')]);
}

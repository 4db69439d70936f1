import { spawnSync } from 'node:child_process';
import path from 'node:path';
import fc from 'fast-check';
import { berth } from '../support/cli';
import { snapshot } from '../support/faults';
import { BIN, readTree, tempRepo } from '../support/repo';
import { SCENARIOS } from './scenarios';

const KILLS_EACH = 200 / SCENARIOS.length;

function run(cwd: string, args: string[], killAt?: number) {
  const preload = ['--require', path.join(__dirname, 'kill-at-step.js')];
  const env = { PATH: process.env.PATH, KILL_AT: String(killAt) };
  return spawnSync(process.execPath, [...preload, BIN, ...args], { cwd, env, encoding: 'utf8' });
}

/** All that Berth, Argo CD, Flux or kubectl would read, and all that lies in a cluster's folder. */
function readable(cwd: string): Record<string, string> {
  const matters = (name: string) => /\.(ya?ml|json|jsonnet)$/i.test(name) || /^dist\/[^.]/.test(name);
  return Object.fromEntries(Object.entries(readTree(cwd)).filter(([name]) => matters(name)));
}

test.each(SCENARIOS)(
  'killing $name damages nothing, and the next run repairs it',
  async ({ args, prepare }) => {
    const finished = await prepare();
    const [start, before] = [readTree(finished), readable(finished)];
    const { status, stderr } = run(finished, args);
    expect(status).toBe(0);
    const after = readable(finished);
    expect(after).not.toEqual(before);
    await berth(finished, ['synth']);

    const steps = Number(/steps: (\d+)/.exec(stderr)![1]);
    const shuffled = fc.shuffledSubarray([...Array(steps).keys()], { minLength: steps });
    const moments = fc.sample(shuffled, { seed: 7, numRuns: KILLS_EACH }).flat().slice(0, KILLS_EACH);
    let caughtHalfWay = 0;

    for (const moment of moments) {
      const cwd = tempRepo(start);
      expect(run(cwd, args, moment + 1).signal).toBe('SIGKILL');

      const left = readable(cwd);
      for (const [name, text] of Object.entries(left)) expect([before[name], after[name]]).toContain(text);
      const lostAny = Object.keys(before).some((name) => !(name in left));
      if (lostAny) expect(left).toMatchObject(after);
      const isAt = (tree: object) => JSON.stringify(left) === JSON.stringify(tree);
      if (!isAt(before) && !isAt(after)) caughtHalfWay++;

      expect(await berth(cwd, args)).toMatchObject({ status: 0 });
      expect(await berth(cwd, ['synth'])).toMatchObject({ status: 0 });
      expect(snapshot(cwd)).toEqual(snapshot(finished));
    }
    expect(caughtHalfWay).toBeGreaterThan(0);
  },
  300_000,
);

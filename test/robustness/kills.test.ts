import { spawnSync } from 'node:child_process';
import path from 'node:path';
import fc from 'fast-check';
import { quickSampleOf } from '../cluster/support/sample';
import { berth } from '../support/cli';
import { snapshot } from '../support/faults';
import { BIN, readTree, tempRepo } from '../support/repo';
import { SCENARIOS } from './scenarios';

const { seed, numRuns: KILLS_EACH } = quickSampleOf(200 / SCENARIOS.length, 7);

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

/** Steps at random, but first those that follow a file's move into place, so that a share of the kills has them too. */
function momentsAmong(steps: string[]): number[] {
  const followsMove = (moment: number) => Number(/^(rename|link)/.test(steps[moment - 1] ?? ''));
  const shuffled = fc.shuffledSubarray([...steps.keys()], { minLength: steps.length });
  return fc
    .sample(shuffled, { seed, numRuns: KILLS_EACH })
    .flatMap((moments) => moments.sort((a, b) => followsMove(b) - followsMove(a)))
    .slice(0, KILLS_EACH);
}

test.each(SCENARIOS)(
  `killing $name damages nothing, and the next run repairs it (seed ${seed})`,
  async ({ args, prepare }) => {
    const finished = await prepare();
    const [start, before] = [readTree(finished), readable(finished)];
    const { status, stderr } = run(finished, args);
    expect(status).toBe(0);
    const after = readable(finished);
    expect(after).not.toEqual(before);
    await berth(finished, ['synth']);

    const moments = momentsAmong(/steps: (\S+)/.exec(stderr)![1]!.split(','));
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

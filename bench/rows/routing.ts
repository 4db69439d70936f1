/** The router against a scan of every runner for each task. */
import assert from 'node:assert/strict';
import path from 'node:path';
import { buildSync } from 'esbuild';
import { execute, NODE, type Contender, type Sample } from '../measure';
import { grouped, type Row } from '../row';

interface Result {
  readonly sample: Sample;
  readonly answers: readonly (string | null)[];
}

export const routing: Row = {
  name: 'routing',
  async prepare(dir, sized) {
    const size = sized(10_000);
    const outfile = path.join(dir, 'route.js');
    buildSync({
      entryPoints: [path.join(__dirname, '..', 'route.ts')],
      outfile,
      bundle: true,
      platform: 'node',
    });
    const route = (way: 'router' | 'scan'): Result =>
      JSON.parse(execute(dir, NODE, [outfile, way, String(size)])) as Result;
    const contender = (name: string, way: 'router' | 'scan'): Contender => ({
      name,
      run: () => route(way).sample,
    });
    const { answers } = route('scan');
    assert.deepEqual(route('router').answers, answers);
    const routed = answers.filter((answer) => answer !== null).length;
    return {
      title: `${grouped(size)} tasks over ${grouped(size)} runners`,
      agreement: `Both give the same answers; ${grouped(routed)} tasks have a runner.`,
      subject: contender('RunnerRouter, with registration', 'router'),
      peers: [{ contender: contender('a plain scan', 'scan'), maxCpu: 1 / 10 }],
    };
  },
};

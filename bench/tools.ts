/** How each tool is run. Each writes its manifests to a file or folder of its own under `cwd`. */
import path from 'node:path';
import { buildSync } from 'esbuild';
import { helmValues, writeFile, type Service } from './fleet';
import { writeOverlays } from './kustomize';
import { BIN, NODE, ROOT, scripted, shellWords, type Contender } from './measure';

export interface Tool extends Contender {
  readonly output: string;
}

const CHART = path.join(__dirname, 'helm');

export function berthCommand(...args: readonly string[]): string {
  return shellWords(NODE, BIN, ...args);
}

export function berthSynth(cwd: string, name: string = 'berth synth', out: string = 'dist'): Tool {
  const commands = [berthCommand('synth', '--out', out)];
  return { ...scripted(name, { cwd, commands, clean: out }), output: path.join(cwd, out) };
}

export function cdk8sSynth(cwd: string): Tool {
  const app = shellWords(NODE, path.join(ROOT, 'lib', 'main.js'));
  writeFile(cwd, 'cdk8s.yaml', JSON.stringify({ app, output: '.cdk8s.out' }));
  const commands = [shellWords(NODE, path.join(ROOT, 'node_modules/cdk8s-cli/bin/cdk8s'), 'synth')];
  return { ...scripted('cdk8s synth', { cwd, commands, clean: 'dist' }), output: path.join(cwd, 'dist') };
}

/** One call for each cluster, over one values file. */
export function helm(cwd: string, fleet: readonly Service[], clusters: number = 1): Tool {
  writeFile(cwd, 'values.yaml', helmValues(fleet));
  const commands = Array<string>(clusters).fill(`${helmCommand('values.yaml')} > helm.yaml`);
  const name = clusters === 1 ? 'Helm, one call' : `Helm, ${clusters} calls`;
  return { ...scripted(name, { cwd, commands }), output: path.join(cwd, 'helm.yaml') };
}

/** Runs only `sample`, and scales the time up to `total` services. */
export function helmForEach(cwd: string, sample: readonly Service[], total: number): Tool {
  for (const entry of sample) writeFile(cwd, `values/${entry.name}.yaml`, helmValues([entry]));
  const commands = sample.map(({ name }) => `${helmCommand(`values/${name}.yaml`)} >> helm-each.yaml`);
  const script = { cwd, commands, clean: 'helm-each.yaml', weight: total / sample.length };
  const name = `Helm, one call a service (scaled up from ${sample.length})`;
  return { ...scripted(name, script), output: path.join(cwd, script.clean) };
}

/** One overlay a service, built at once and then by namespace, which is faster. */
export function kustomize(cwd: string, fleet: readonly Service[]): Tool[] {
  const building = (name: string, folders: readonly string[]): Tool => {
    const commands = folders.map((folder) => `{ echo ---; kustomize build ${folder}; } >> kustomize.yaml`);
    const script = { cwd, commands, clean: 'kustomize.yaml' };
    return { ...scripted(name, script), output: path.join(cwd, script.clean) };
  };
  const namespaces = writeOverlays(cwd, fleet);
  return [
    building('Kustomize, one build', ['overlays']),
    building('Kustomize, one build a namespace', namespaces),
  ];
}

export function plainCdk8s(cwd: string, count: number): Tool {
  const entryPoints = [path.join(__dirname, 'plain-cdk8s.ts')];
  const outfile = path.join(cwd, 'plain-cdk8s.js');
  buildSync({ entryPoints, outfile, bundle: true, platform: 'node', packages: 'external' });
  const command = shellWords(NODE, outfile, String(count), 'plain');
  const commands = [`NODE_PATH=${shellWords(path.join(ROOT, 'node_modules'))} ${command}`];
  return {
    ...scripted('plain cdk8s-plus', { cwd, commands, clean: 'plain' }),
    output: path.join(cwd, 'plain'),
  };
}

function helmCommand(values: string): string {
  return shellWords('helm', 'template', 'fleet', CHART, '--values', values);
}

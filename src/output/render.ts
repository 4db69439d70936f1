import type { ClusterBuild, Unit } from '../constructs/unit';
import { compareText } from '../diagnostics/words';
import { clusterReadme } from './cluster-readme';
import { emitFile } from './emit';
import { gitOpsPath, README, type OutputFile } from './layout';
import { MARKDOWN_MARKER } from './marker';

export type { OutputFile };

const texts = new WeakMap<Unit, string>();

/** Every output file of these clusters, in the order in which kubectl would read them. */
export function renderClusters(builds: readonly ClusterBuild[]): OutputFile[] {
  const files: OutputFile[] = [];
  for (const { cluster, units, gitops } of builds) {
    files.push({ path: `${cluster.name}/${README}`, text: `${MARKDOWN_MARKER}\n${clusterReadme(cluster)}` });
    for (const unit of units) {
      if (unit.objects.length > 0)
        files.push({ path: `${cluster.name}/${unit.file}`, text: renderUnit(unit) });
    }
    for (const [tool, objects] of Object.entries(gitops)) {
      if (objects?.length) files.push({ path: gitOpsPath(tool, cluster.name), text: emitFile(objects) });
    }
  }
  return files.sort((a, b) => compareText(a.path, b.path));
}

function renderUnit(unit: Unit): string {
  let text = texts.get(unit);
  if (text === undefined) texts.set(unit, (text = emitFile(unit.objects)));
  return text;
}

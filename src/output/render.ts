import type { ClusterBuild, ManifestFile } from '../constructs/manifest-file';
import { compareText } from '../diagnostics/words';
import { clusterReadme } from './cluster-readme';
import { emitFile } from './emit';
import { gitOpsPath, README, type OutputFile } from './layout';
import { MARKDOWN_MARKER } from './marker';

export type { OutputFile };

const texts = new WeakMap<ManifestFile, string>();

/** Every output file of these clusters, in the order in which kubectl would read them. */
export function renderClusters(builds: readonly ClusterBuild[]): OutputFile[] {
  const files: OutputFile[] = [];
  for (const { cluster, manifestFiles, gitops } of builds) {
    files.push({ path: `${cluster.name}/${README}`, text: `${MARKDOWN_MARKER}\n${clusterReadme(cluster)}` });
    for (const manifestFile of manifestFiles) {
      if (manifestFile.objects.length > 0)
        files.push({ path: `${cluster.name}/${manifestFile.file}`, text: renderFile(manifestFile) });
    }
    for (const [tool, objects] of Object.entries(gitops)) {
      if (objects?.length) files.push({ path: gitOpsPath(tool, cluster.name), text: emitFile(objects) });
    }
  }
  return files.sort((a, b) => compareText(a.path, b.path));
}

function renderFile(manifestFile: ManifestFile): string {
  let text = texts.get(manifestFile);
  if (text === undefined) texts.set(manifestFile, (text = emitFile(manifestFile.objects)));
  return text;
}

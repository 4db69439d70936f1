import { App, Chart, type IResolver } from 'cdk8s';
import { ObjectGroup } from './manifest';
import type { ManifestFile } from './manifest-file';

/** cdk8s knows a lazy value by its class, and `extend.js` may hold another copy of cdk8s than ours. */
const LAZY_OF_ANY_COPY: IResolver = {
  resolve(context) {
    const value = context.value as { produce?: () => unknown };
    if (typeof value.produce === 'function') context.replaceValue(value.produce());
  },
};

const synthesized = new WeakSet<ManifestFile>();

/** One chart for each cluster, in an app of its own: `app.synth()` is quadratic in charts. */
export function clusterChart(clusterName: string): Chart {
  const app = new App({ resolvers: [LAZY_OF_ANY_COPY] });
  return new Chart(app, `cluster:${clusterName}`, { disableResourceNameHashes: true });
}

export function addFile(chart: Chart, manifestFile: ManifestFile): ObjectGroup {
  const id = manifestFile.file.slice(0, -'.k8s.yaml'.length).replace('/', ':');
  // Two units of one file are an error that the checks report.
  return new ObjectGroup(
    chart,
    chart.node.tryFindChild(id) ? `${id}#${chart.node.children.length}` : id,
    manifestFile.objects,
  );
}

/** Renders units through their constructs, each once, and lets each go at once since nothing else can reach it. */
export function synthesize(clusterName: string, manifestFiles: readonly ManifestFile[]): ManifestFile[] {
  const chart = clusterChart(clusterName);
  return manifestFiles.map((manifestFile) => {
    if (synthesized.has(manifestFile)) return manifestFile;
    const group = addFile(chart, manifestFile);
    const objects = group.manifests.map((manifest) => manifest.render());
    chart.node.tryRemoveChild(group.node.id);
    const result = objects.every((object, index) => object === manifestFile.objects[index])
      ? manifestFile
      : { ...manifestFile, objects };
    synthesized.add(result);
    return result;
  });
}

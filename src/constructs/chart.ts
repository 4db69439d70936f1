import { App, Chart } from 'cdk8s';
import type { Construct } from 'constructs';
import type { KubeObject } from '../values/object';
import type { Manifest, ObjectConstruct, ObjectGroup } from './manifest';

let sharedChart: Chart | undefined;

/** Whether this is the chart of `objectsOf`, whose constructs nothing edits or serialises. */
export function isOutOfReach(chart: Chart): boolean {
  return chart === sharedChart;
}

/**
 * Builds a construct where no user code can reach it, so its objects need no resolving or patching and clusters
 * can share them. The construct is then removed, to keep memory flat.
 */
export function objectsOf(build: (scope: Construct, id: string) => Manifest | ObjectGroup): KubeObject[] {
  sharedChart ??= new Chart(new App(), 'shared', { disableResourceNameHashes: true });
  try {
    const built = build(sharedChart, 'file');
    return 'manifests' in built ? built.manifests.map(({ source }) => source) : [built.source];
  } finally {
    sharedChart.node.tryRemoveChild('file');
  }
}

export function objectOf<Props>(Kind: ObjectConstruct<Props>, props: Props): KubeObject {
  return objectsOf((scope, id) => new Kind(scope, id, props))[0] as KubeObject;
}

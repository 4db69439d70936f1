import path from 'node:path';
import { Chart } from 'cdk8s';
import type { Construct } from 'constructs';
import { fileReader } from '../config/resolve/mounts';
import { movesOut } from '../constructs/namespaces';
import { ResourceObjects } from '../constructs/resource';
import type { Finding } from '../diagnostics/finding';
import type { ClusterConfig } from '../schemas/cluster';
import type { ResourceConfig } from '../schemas/resource';
import { buildCluster } from '../pipeline/cluster-build';
import { checkProps, located, readCluster, requireClusterFor, throwOnErrors } from './inputs';
import { LazyValues } from './lazy-values';

export interface HostedResourceProps {
  /** A Resource document. Without a namespace it takes the chart's. */
  readonly resource: ResourceConfig;
  /** Supplies node pools and defaults, and picks the overrides. @default a cluster with none of these */
  readonly cluster?: ClusterConfig;
  /** The folder whose `files/` the resource mounts from. @default 'config' */
  readonly configDir?: string;
}

/** The objects that the CLI writes for one resource on one cluster. Throws if `berth check` would fail it. */
export class HostedResource extends ResourceObjects {
  /** What `berth check` would warn of. */
  readonly warnings: readonly string[];

  constructor(scope: Construct, id: string, props: HostedResourceProps) {
    checkProps(props, ['resource'], ['cluster', 'configDir']);
    const cluster = readCluster(props.cluster);
    const namespace =
      props.resource.namespace ?? cluster.value.defaults?.namespace ?? Chart.of(scope).namespace;
    const lazyValues = new LazyValues();
    const resource = located(
      'Resource',
      lazyValues.withPlaceholders({ ...props.resource, namespace }),
      'resource',
    );
    requireClusterFor(resource, props.cluster);
    const resources = [resource];
    const readFile = fileReader(path.resolve(props.configDir ?? 'config'));
    const { build, findings } = buildCluster(cluster, { resources, tables: [], bundles: [], readFile });
    const warnings = throwOnErrors(findings.map(withImageInDoubt));
    super(scope, id, { resource: build.manifestFiles.find((file) => file.resource)?.resource });
    this.warnings = warnings;
    for (const manifest of this.manifests) lazyValues.restoreIn(manifest);

    // kubectl applies a file in order, so a Namespace among the `objects` must come first.
    const namespaces = this.manifests.filter(({ source }) => movesOut(source));
    for (const manifest of this.manifests)
      if (!namespaces.includes(manifest)) manifest.addDependency(...namespaces);
  }
}

/** One of the App's resolvers may yet replace an image. `checkChart` judges the final one. */
function withImageInDoubt(finding: Finding): Finding {
  const isOfImage = finding.code === 'pod-cannot-start' && finding.location.path.at(-1) === 'image';
  return isOfImage ? { ...finding, severity: 'warning' } : finding;
}

import path from 'node:path';
import { Chart } from 'cdk8s';
import { Construct } from 'constructs';
import { fileReader } from '../config/mounts';
import { addManifests } from '../constructs/manifest';
import type { ClusterConfig } from '../model/cluster';
import type { ResourceConfig } from '../model/resource';
import { buildCluster } from '../project/cluster-build';
import { checkProps, placed, placedCluster, requireClusterFor, throwOnErrors } from './inputs';

export interface HostedResourceProps {
  /** A Resource document. Without a namespace it takes the chart's. */
  readonly resource: ResourceConfig;
  /** Supplies node pools and defaults, and picks the overrides. @default a cluster with none of these */
  readonly cluster?: ClusterConfig;
  /** The folder whose `files/` the resource mounts from. @default 'config' */
  readonly configDir?: string;
}

/** The objects that the CLI writes for one resource on one cluster. Throws if `berth check` would fail it. */
export class HostedResource extends Construct {
  /** What `berth check` would warn of. */
  readonly warnings: readonly string[];

  constructor(scope: Construct, id: string, props: HostedResourceProps) {
    super(scope, id);
    checkProps(props, ['resource'], ['cluster', 'configDir']);
    const cluster = placedCluster(props.cluster);
    const namespace =
      props.resource.namespace ?? cluster.value.defaults?.namespace ?? Chart.of(this).namespace;
    const resource = placed('Resource', { ...props.resource, namespace }, 'resource');
    requireClusterFor(resource, props.cluster);
    const resources = [resource];
    const readFile = fileReader(path.resolve(props.configDir ?? 'config'));
    const { build, findings } = buildCluster(cluster, { resources, tables: [], bundles: [], readFile });
    this.warnings = throwOnErrors(findings);
    addManifests(
      this,
      build.units.flatMap((unit) => unit.objects),
    );
  }
}

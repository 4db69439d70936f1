import { ApiObject, Lazy } from 'cdk8s';
import type { Deployment } from 'cdk8s-plus-28';
import { Construct } from 'constructs';
import { checkCluster } from '../checks/check-cluster';
import { mergeMaps } from '../config/layers/merge';
import { resolveResource, type ResolvedResource } from '../config/resolve/resolve';
import { autoscaler } from '../constructs/objects/autoscaler';
import { budget } from '../constructs/objects/budget';
import { resourceRequirements } from '../constructs/objects/container';
import { fixedReplicas, strategy } from '../constructs/objects/deployment';
import { poolPlacement, spreadConstraints } from '../constructs/objects/pod-template';
import type { ManifestFile } from '../constructs/manifest-file';
import { toDiagnostics } from '../diagnostics/collect';
import { locationInFile } from '../diagnostics/location';
import type { ClusterConfig } from '../schemas/cluster';
import { hasBudget, replicaRange, type HostingConfig } from '../schemas/hosting';
import { modelOf } from '../pipeline/cluster-model';
import { compact, deepEqual, getIn, type JsonObject } from '../values/json';
import type { KubeObject } from '../values/object';
import { checkProps, errorsIn, located, readCluster, throwOnErrors } from './inputs';

export interface HostingProps {
  readonly deployment: Deployment;
  /** What it leaves unset stays as the Deployment has it. The size goes to the first container. */
  readonly hosting: HostingConfig;
  /** Supplies node pools, and `defaults.hosting`. @default a cluster with neither */
  readonly cluster?: ClusterConfig;
}

/** What cdk8s-plus gives a container that asks for nothing. Its limits would cap a size that the user did ask for. */
const STOCK_RESOURCES = {
  limits: { cpu: '1500m', memory: '2048Mi' },
  requests: { cpu: '1000m', memory: '512Mi' },
};

/** Puts a HostingConfig on a cdk8s-plus `Deployment`, and adds its autoscaler and disruption budget. */
export class Hosting extends Construct {
  constructor(scope: Construct, id: string, props: HostingProps) {
    super(scope, id);
    checkProps(props, ['deployment', 'hosting'], ['cluster']);
    const { deployment, hosting: written, cluster: given } = props;
    const cluster = readCluster(given);
    const onlyHosting = {
      ...cluster,
      value: { ...cluster.value, defaults: { hosting: cluster.value.defaults?.hosting } },
    };
    const standIn = located('Resource', { name: 'hosting', image: 'unused', hosting: written }, 'props');
    const { resource, findings } = resolveResource(standIn, onlyHosting, () => ({
      content: '',
      binary: false,
    }));
    throwOnErrors(findings);

    // A JsonPatch would pass through the 1.28 schema's filter, which drops values without a word.
    const target = ApiObject.of(deployment);
    const render = target.toJson.bind(target);
    target.toJson = () => hosted(render() as KubeObject, resource, deployment.replicas);

    const { hosting } = resource.spec;
    const metadata = compact({ name: deployment.name, namespace: deployment.metadata.namespace });
    const added: ApiObject[] = [];
    if (replicaRange(hosting).autoscaled)
      added.push(new ApiObject(this, 'HorizontalPodAutoscaler', autoscaler(hosting, metadata)));
    if (hasBudget(hosting)) {
      // The Deployment's selector can still grow, so it is read at synthesis.
      const spec = Lazy.any({ produce: () => budget(hosting, metadata, selectorOf(target.toJson())).spec });
      added.push(new ApiObject(this, 'PodDisruptionBudget', { ...budget(hosting, metadata, {}), spec }));
    }

    this.node.addValidation({
      validate() {
        const objects = [target, ...added].map((object) => object.toJson() as KubeObject);
        const locationOf: ManifestFile['locationOf'] = (object, path) => ({
          ...locationInFile(object.kind),
          path,
        });
        const manifestFiles: ManifestFile[] = [
          { kind: 'extension', file: id, objects, allow: [], locationOf },
        ];
        return errorsIn(toDiagnostics(checkCluster(modelOf(cluster, manifestFiles))));
      },
    });
  }
}

function hosted(
  deployment: KubeObject,
  { spec: { hosting = {} }, pool }: ResolvedResource,
  ownReplicas?: number,
): KubeObject {
  const spec = deployment.spec as JsonObject;
  const template = spec.template as JsonObject;
  const pod = template.spec as JsonObject;
  const [main = {}, ...sidecars] = pod.containers as JsonObject[];

  const size = resourceRequirements(hosting);
  const ownSize = deepEqual(main.resources, STOCK_RESOURCES) ? {} : ((main.resources ?? {}) as JsonObject);
  const containers = [
    size ? { ...main, resources: mergeMaps(ownSize, size, 'resources') } : main,
    ...sidecars,
  ];
  const spread = spreadConstraints(hosting.spread, selectorOf(deployment)) ?? [];
  const constraints = [...((pod.topologySpreadConstraints ?? []) as JsonObject[]), ...spread];
  for (const [key, value] of Object.entries(pool?.nodeSelector ?? {})) {
    if ((getIn(pod, ['nodeSelector', key]) ?? value) === value) continue;
    throw new Error(
      `The nodeSelector of ${deployment.metadata.name} contradicts node pool "${pool?.name}", which selects ${key}=${value}. Remove that label, or choose another pool.`,
    );
  }
  const placedPod = mergeMaps({ ...pod, containers }, compact(poolPlacement(pool)), 'pod');
  if (constraints.length > 0) placedPod.topologySpreadConstraints = constraints;

  const setsCount = (hosting.minReplicas ?? hosting.maxReplicas ?? hosting.autoscaler) !== undefined;
  const setsStrategy = (hosting.deployStrategy ?? hosting.maxSurge ?? hosting.maxUnavailable) !== undefined;
  const keepsCount = !setsCount && (ownReplicas !== undefined || spec.replicas === undefined);
  return {
    ...deployment,
    spec: compact({
      ...spec,
      replicas: keepsCount ? spec.replicas : fixedReplicas(hosting),
      strategy: setsStrategy ? strategy(hosting) : spec.strategy,
      template: { ...template, spec: placedPod },
    }),
  };
}

function selectorOf(deployment: unknown): JsonObject {
  return JSON.parse(JSON.stringify(getIn(deployment, ['spec', 'selector']))) as JsonObject;
}

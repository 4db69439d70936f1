import type { ApiObject } from 'cdk8s';
import type { Construct } from 'constructs';
import type { ResolvedResource } from '../config/resolve/resolve';
import { makes } from '../schemas/derived';
import type { KubeObject } from '../values/object';
import { ObjectGroup } from './manifest';
import { Autoscaler } from './objects/autoscaler';
import { Budget } from './objects/budget';
import { FilesConfigMap } from './objects/files';
import { Ingress } from './objects/ingress';
import { metadataFor } from './objects/metadata';
import { Service } from './objects/service';
import { DEFAULT_WORKLOAD } from './workloads';
import { writtenObjects } from './written-objects';

export interface ResourceObjectsProps {
  /** The resource as it is on one cluster. Undefined if it does not run there. */
  readonly resource: ResolvedResource | undefined;
  /** Picks the entries of `objects` that belong to another construct. @default none */
  readonly omit?: (object: KubeObject) => boolean;
}

/** All objects of one resource: the generated ones, then those of its `objects`. */
export class ResourceObjects extends ObjectGroup {
  /** What runs the pods. `ApiObject.of()` gives it too. */
  readonly workload?: ApiObject;
  /** The Service, if there are ports or it is headless. */
  readonly service?: ApiObject;
  /** The HorizontalPodAutoscaler, if `maxReplicas` is above `minReplicas`. */
  readonly autoscaler?: ApiObject;
  /** The PodDisruptionBudget, if `pdb` sets one. */
  readonly budget?: ApiObject;
  /** What the objects were made from. */
  readonly resource?: ResolvedResource;

  constructor(scope: Construct, id: string, { resource, omit }: ResourceObjectsProps) {
    super(scope, id);
    if (!resource) return;
    const { name, namespace, spec, layers } = resource;
    const metadata = metadataFor(name, namespace, spec.labels);
    const props = { metadata, layers, resource };
    this.resource = resource;

    if (makes(spec, FilesConfigMap.kind)) this.add(FilesConfigMap, props);
    const workload = this.add(DEFAULT_WORKLOAD, props);
    this.node.defaultChild = this.workload = workload;
    if (makes(spec, Service.kind)) this.service = this.add(Service, props);
    if (makes(spec, Ingress.kind)) this.add(Ingress, props);
    const hosted = { metadata, layers, hosting: spec.hosting, target: workload };
    if (makes(spec, Autoscaler.kind)) this.autoscaler = this.add(Autoscaler, hosted);
    if (makes(spec, Budget.kind)) this.budget = this.add(Budget, hosted);
    if (spec.objects)
      this.addObjects(writtenObjects(spec.objects, namespace).filter((object) => !omit?.(object)));
  }
}

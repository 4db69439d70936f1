import type { Path, SourceLocation } from '../diagnostics/location';
import { podTemplateOf, type PodTemplate } from '../kubernetes/pod-template';
import type { WorkloadKind } from '../kubernetes/workload-kinds';
import { mapOf } from '../values/loose';
import { SourcedObject } from './objects';
import { autoscalerKindOf, replicasOf, type Replicas } from './replicas';

/** An object that makes pods. */
export class Workload extends SourcedObject {
  readonly pod: PodTemplate;
  /** Absent where pods come and go, or follow the nodes: a Job, a bare Pod, a DaemonSet. */
  readonly replicas?: Replicas;

  constructor(
    { source, object, isGenerated, groupKind, identity }: SourcedObject,
    readonly kind: WorkloadKind,
    /** The HorizontalPodAutoscaler or KEDA ScaledObject that aims at it. */
    readonly autoscaler?: SourcedObject,
  ) {
    super(source, object, isGenerated, groupKind, identity);
    this.pod = podTemplateOf(object, kind);
    if (kind.pods === 'replicated')
      this.replicas = replicasOf(object, autoscaler?.object, this.resource?.externalReplicas);
  }

  /** Scaled to 0, or suspended. */
  get isStopped(): boolean {
    return this.replicas ? this.replicas.max === 0 : mapOf(this.object.spec).suspend === true;
  }

  /** Where a field of the pod's spec is set. */
  locateInPod(...path: Path): SourceLocation {
    return this.locate(...this.pod.path, 'spec', ...path);
  }

  /** Where its fewest or its most replicas are set, which may be in its autoscaler. */
  locateReplicas(bound: 'min' | 'max'): SourceLocation {
    const field = this.autoscaler && autoscalerKindOf(this.autoscaler.object)?.fields[bound];
    if (this.autoscaler && field) return this.autoscaler.locate('spec', field);
    if (bound === 'max' && this.resource?.externalReplicas)
      return this.resource.locate('hosting', 'maxReplicas');
    return this.locate('spec', 'replicas');
  }

  locateStrategy(): SourceLocation {
    return this.locate('spec', this.kind.strategyField ?? 'strategy');
  }
}

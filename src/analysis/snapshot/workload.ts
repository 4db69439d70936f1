import { startsWith, type Path, type SourceLocation } from '../../base/diagnostics/location';
import { podTemplateOf, type PodTemplate } from '../../kubernetes/pod-template';
import type { WorkloadTraits } from '../kinds/kind';
import { mapOf } from '../../base/values/loose';
import { SourcedObject } from './objects';
import { autoscalerKindOf, pauseOf, replicasOf, type Replicas, NO_PODS } from './replicas';
import { typed, type PodSpec } from './typed';

/** One workload runs the pod template of another. */
export interface TemplateLoan {
  readonly lender: SourcedObject;
  /** The borrower scales the lender to 0 once it has taken over. */
  readonly scalesDown: boolean;
}

export type TypedPod = Omit<PodTemplate, 'spec'> & { readonly spec: PodSpec };

const podsBySpec = new WeakMap<object, TypedPod>();

/** Clusters that share a template share its pod, and what rules work out from it. The diff compares specs by identity. */
function typedPod({ path, labels, spec }: PodTemplate): TypedPod {
  const known = podsBySpec.get(spec);
  if (known?.path === path && known.labels === labels) return known;
  const pod = { path, labels, spec: known?.spec ?? typed('PodSpec', spec) };
  podsBySpec.set(spec, pod);
  return pod;
}

/** An object that makes pods. */
export class Workload extends SourcedObject {
  readonly pod: TypedPod;
  /** Absent where pods come and go, or follow the nodes: a Job, a bare Pod, a DaemonSet. */
  readonly replicas?: Replicas;

  constructor(
    { source, object, isGenerated, groupKind, identity }: SourcedObject,
    readonly kind: WorkloadTraits,
    /** The object that owns its replica count, such as a HorizontalPodAutoscaler. */
    readonly autoscaler?: SourcedObject,
    /** Set for both the borrower and the lender of a template. */
    private readonly loan?: TemplateLoan,
  ) {
    super(source, object, isGenerated, groupKind, identity);
    this.pod = typedPod(podTemplateOf(this.lender?.object ?? object, kind));
    if (this.isTakenOver) this.replicas = NO_PODS;
    else if (kind.pods === 'replicated')
      this.replicas = replicasOf(object, autoscaler?.object, this.generator?.externalReplicas);
  }

  /** Scaled to 0, or suspended. */
  get isStopped(): boolean {
    return this.replicas ? this.replicas.max === 0 : mapOf(this.object.spec).suspend === true;
  }

  /** The image of the container that its generator made, or else of the first. */
  get mainImage(): string | undefined {
    const { containers = [] } = this.pod.spec;
    return (containers.find(({ name }) => name === this.generator?.mainContainer) ?? containers[0])?.image;
  }

  /** Another workload runs its pod template, and scales it to 0. */
  get isTakenOver(): boolean {
    return this.loan?.lender.identity === this.identity && this.loan.scalesDown;
  }

  /** The object whose pod template it runs, if that is not its own. */
  get lender(): SourcedObject | undefined {
    return this.loan?.lender.identity === this.identity ? undefined : this.loan?.lender;
  }

  override locate(...path: Path): SourceLocation {
    const isInTemplate = startsWith(path, this.pod.path);
    return this.lender && isInTemplate ? this.lender.locate(...path) : super.locate(...path);
  }

  /** Where a field of the pod's spec is set. */
  locateInPod(...path: Path): SourceLocation {
    return this.locate(...this.pod.path, 'spec', ...path);
  }

  /** Where its fewest or its most replicas are set, which may be in its autoscaler. */
  locateReplicas(bound: 'min' | 'max'): SourceLocation {
    const pause = this.autoscaler && pauseOf(this.autoscaler.object);
    if (this.autoscaler && pause) return this.autoscaler.locate('metadata', 'annotations', pause.annotation);
    const field = this.autoscaler && autoscalerKindOf(this.autoscaler.object)?.fields[bound];
    if (this.autoscaler && field) return this.autoscaler.locate('spec', field);
    const { generator } = this;
    if (bound === 'max' && generator?.externalReplicas)
      return generator.locate(...(generator.maxReplicasPath ?? []));
    return this.locate('spec', 'replicas');
  }

  /** A Job or CronJob that is generated beside a main workload. */
  get isComponentJob(): boolean {
    return this.generator?.component !== undefined && this.kind.pods === 'run-to-completion';
  }

  locateStrategy(): SourceLocation {
    return this.locate('spec', this.kind.strategyField ?? 'strategy');
  }
}

const lastMade = new WeakMap<SourcedObject, Workload>();

/** Snapshots that share an object and its autoscaler share the workload too, and with it the cached results. */
export function workloadOf(
  sourced: SourcedObject,
  kind: WorkloadTraits,
  autoscaler?: SourcedObject,
  loan?: TemplateLoan,
): Workload {
  if (loan) return new Workload(sourced, kind, autoscaler, loan);
  let workload = lastMade.get(sourced);
  if (!workload || workload.autoscaler !== autoscaler)
    lastMade.set(sourced, (workload = new Workload(sourced, kind, autoscaler)));
  return workload;
}

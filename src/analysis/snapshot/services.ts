import { WORKLOAD_KINDS } from '../kinds/lookup';
import { isEmpty, own, type StringMap } from '../../base/values/json';
import { mapOf } from '../../base/values/loose';
import { oncePer } from '../../base/values/once';
import type { Snapshot } from './snapshot';
import type { SourcedObject } from './objects';
import type { Workload } from './workload';
import { typed, type ServicePort } from './typed';

/** Whether a workload's controller gives some of its pods a label with this value. */
type Adds = (workload: Workload, value: string) => boolean;

const ofKind =
  (...kinds: readonly string[]): Adds =>
  ({ kind }) =>
    kinds.includes(kind.kind);

const isOrdinal: Adds = ({ kind, replicas, object }, value) => {
  const start = Number(mapOf(mapOf(object.spec).ordinals).start ?? 0);
  const end = replicas?.unbounded ? Infinity : start + Math.max(1, replicas?.max ?? 0);
  return kind.kind === 'StatefulSet' && /^\d+$/.test(value) && Number(value) >= start && Number(value) < end;
};

const isJobName: Adds = ({ kind, name }, value) =>
  kind.kind === 'CronJob' ? value.startsWith(`${name}-`) : kind.kind === 'Job' && value === name;

const CONTROLLER_LABELS: Readonly<Record<string, Adds>> = {
  'pod-template-hash': ofKind('Deployment'),
  ...Object.fromEntries(
    WORKLOAD_KINDS.flatMap(({ kind, revisionLabel }) =>
      revisionLabel ? [[revisionLabel, ofKind(kind)]] : [],
    ),
  ),
  'controller-revision-hash': ofKind('StatefulSet', 'DaemonSet'),
  'pod-template-generation': ofKind('DaemonSet'),
  'apps.kubernetes.io/pod-index': isOrdinal,
  'statefulset.kubernetes.io/pod-name': (workload, value) =>
    value.startsWith(`${workload.name}-`) && isOrdinal(workload, value.slice(workload.name.length + 1)),
  'job-name': isJobName,
  'batch.kubernetes.io/job-name': isJobName,
  'controller-uid': ofKind('Job', 'CronJob'),
  'batch.kubernetes.io/controller-uid': ofKind('Job', 'CronJob'),
  'batch.kubernetes.io/job-completion-index': ofKind('Job', 'CronJob'),
};

/** Labels by which a replicated database or its operator marks the leader while it runs, as `role: master`. */
const LEADER_KEY = /(^|[-/_])(role|active|leader|primary|master)$|^is-?master$/i;
const LEADER_VALUE = /^(master|primary|leader|replica|slave|secondary|standby|standby-leader|true|false)$/i;

/** Whether pods may get a label of this key, with one of these values, only as they run. */
export function isAddedAtRunTime(key: string, values: readonly string[]): boolean {
  return (
    own(CONTROLLER_LABELS, key) !== undefined ||
    values.some((value) => value === 'leader' || (LEADER_KEY.test(key) && LEADER_VALUE.test(value)))
  );
}

export const serviceSpecOf = oncePer(({ object }: SourcedObject) => typed('ServiceSpec', object.spec));

/** The pods' port that a Service's port sends to, by number or name. */
export function targetPortOf({ targetPort, port }: ServicePort): string | number | undefined {
  return targetPort || port;
}

/** Undefined for a Service that takes its endpoints from elsewhere. */
export function serviceSelector({ object }: SourcedObject): StringMap | undefined {
  const { selector, type } = mapOf(object.spec);
  return type === 'ExternalName' || isEmpty(mapOf(selector)) ? undefined : (selector as StringMap);
}

const finderFor = oncePer((model: Snapshot) =>
  oncePer((service: SourcedObject) => findWorkloadsBehind(model, service)),
);

/** The workloads whose pods a Service selects, counting the labels that pods get only as they run. */
export function workloadsBehind(model: Snapshot, service: SourcedObject): readonly Workload[] {
  return finderFor(model)(service);
}

function findWorkloadsBehind(model: Snapshot, service: SourcedObject): readonly Workload[] {
  const selector = serviceSelector(service);
  if (!selector) return [];
  const direct = model.select(service.namespace, { matchLabels: selector });
  if (direct.length > 0) return direct;

  const labels = Object.entries(selector);
  const staged = stagedWith(model, service.namespace, labels);
  if (staged.length > 0) return staged;

  const added = labels.filter(([key, value]) => isAddedAtRunTime(key, [value]));
  if (added.length === 0) return [];
  const matchLabels = Object.fromEntries(labels.filter((label) => !added.includes(label)));
  return model
    .select(service.namespace, { matchLabels })
    .filter((workload) =>
      added.every(
        ([key, value]) =>
          own(CONTROLLER_LABELS, key)?.(workload, value) ??
          (own(workload.pod.labels, key) ?? value) === value,
      ),
    );
}

/** The workloads whose pods have these labels at some stage of an update. */
function stagedWith(
  model: Snapshot,
  namespace: string | undefined,
  labels: readonly [string, string][],
): Workload[] {
  return WORKLOAD_KINDS.flatMap(({ group, kind, stageLabels }) =>
    stageLabels ? model.inNamespace(group, kind, namespace) : [],
  )
    .flatMap((each) => model.asWorkload(each) ?? [])
    .filter(({ kind, root, pod }) =>
      kind
        .stageLabels?.(root)
        .some((added) =>
          labels.every(([key, value]) => (own(mapOf(added.value), key) ?? own(pod.labels, key)) === value),
        ),
    );
}

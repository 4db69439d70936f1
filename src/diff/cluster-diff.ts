import type { ClusterModel } from '../cluster/model';
import { objectsOf, type ObjectSource, type SourcedObject, type SourceName } from '../cluster/objects';
import type { Workload } from '../cluster/workload';
import { compareText } from '../diagnostics/words';
import { differencesBetween, type Difference } from '../kubernetes/updates/compare';
import { refusedFields } from '../kubernetes/updates/immutable';
import { restartCauses } from '../kubernetes/updates/restarts';
import { deepEqual, getIn } from '../values/json';
import { refOf, type KubeObject } from '../values/object';
import type { Action } from './types';

/** A cluster as it is, and as a sync would leave it. A source that both models share is not compared. */
export interface ModelPair {
  readonly before: ClusterModel;
  readonly after: ClusterModel;
}

/** Two models, with their objects and workloads paired by identity. */
export interface ClusterDiff extends ModelPair {
  readonly cluster: string;
  /** The objects of every source that the models do not share. */
  readonly objects: readonly ObjectDiff[];
  /** The workloads among `objects`, and those that have another autoscaler or pool. */
  readonly workloads: readonly WorkloadDiff[];
}

export interface ObjectDiff {
  /** Where it is now, or where it was. */
  readonly source: ObjectSource;
  /** Whether Berth made it from a Resource's fields. */
  readonly isOfResource: boolean;
  /** `after`, or `before` if it is gone. */
  readonly object: KubeObject;
  readonly before?: KubeObject;
  readonly after?: KubeObject;
  /** `keep`: it leaves Git and stays in the cluster. */
  readonly action: Action | 'keep' | 'none';
  readonly differences: readonly Difference[];
  readonly restartCauses: readonly Difference[];
  readonly refusedFields: readonly string[];
  /** Set if the object makes pods. */
  readonly workload?: WorkloadDiff;
}

export interface WorkloadDiff {
  readonly before?: Workload;
  readonly after?: Workload;
  /** The name of the pool that it is on, if any. */
  readonly pool: { readonly before?: string; readonly after?: string };
}

export function diffCluster(models: ModelPair): ClusterDiff {
  const { before, after } = models;
  const workloads = changedWorkloads(models);
  const present = unsharedObjects(after, before).map((later) =>
    diffObject(later, before.find(refOf(later.object))?.object, later.object, workloads),
  );
  const gone = unsharedObjects(before, after)
    .filter(({ object }) => !after.find(refOf(object)))
    .map((earlier) => diffObject(earlier, earlier.object, undefined, workloads));
  return {
    before,
    after,
    cluster: after.facts.name,
    objects: [...present, ...gone].sort((a, b) => compareText(sourceKey(a.source), sourceKey(b.source))),
    workloads: [...workloads.values()],
  };
}

/** The same for two versions of one source. It sorts a Namespace just before what is in it. */
export function sourceKey({ kind, namespace, name }: SourceName): string {
  return namespace === null ? `${name}/.${kind}` : `${namespace}/${name}.${kind}`;
}

/** Only with the opt-outs of both tools is an object certain to stay when it leaves Git. */
export function optsOutOfPruning(object: KubeObject): boolean {
  const annotation = (key: string): string => String(getIn(object, ['metadata', 'annotations', key]));
  return (
    /(^|,)\s*Prune=false\s*(,|$)/.test(annotation('argocd.argoproj.io/sync-options')) &&
    annotation('kustomize.toolkit.fluxcd.io/prune') === 'disabled'
  );
}

function unsharedObjects(model: ClusterModel, other: ClusterModel): SourcedObject[] {
  const shared = new Set(other.sources);
  const repeats = new Set(model.duplicates.map(({ repeat }) => repeat));
  return model.sources
    .filter((source) => !shared.has(source))
    .flatMap((source) => objectsOf(source).filter((sourced) => !repeats.has(sourced)));
}

function changedWorkloads(models: ModelPair): Map<string, WorkloadDiff> {
  const changed = new Map<string, WorkloadDiff>();
  const unpaired = new Map(models.before.workloads.map((workload) => [workload.identity, workload]));
  const compare = (identity: string, before?: Workload, after?: Workload): void => {
    const pool = {
      before: before && models.before.poolOf(before)?.name,
      after: after && models.after.poolOf(after)?.name,
    };
    const isSame =
      before?.source === after?.source &&
      before?.autoscaler === after?.autoscaler &&
      pool.before === pool.after;
    if (!isSame) changed.set(identity, { before, after, pool });
  };
  for (const after of models.after.workloads) {
    compare(after.identity, unpaired.get(after.identity), after);
    unpaired.delete(after.identity);
  }
  for (const [identity, before] of unpaired) compare(identity, before);
  return changed;
}

function diffObject(
  { source, object, identity, resource }: SourcedObject,
  before: KubeObject | undefined,
  after: KubeObject | undefined,
  workloads: ReadonlyMap<string, WorkloadDiff>,
): ObjectDiff {
  const isOfResource = resource !== undefined;
  const versions = { source, isOfResource, object, before, after, workload: workloads.get(identity) };
  if (!before || !after || deepEqual(before, after)) {
    const action = !before ? 'create' : after ? 'none' : optsOutOfPruning(object) ? 'keep' : 'delete';
    return { ...versions, action, differences: [], restartCauses: [], refusedFields: [] };
  }
  const differences = differencesBetween(before, after);
  const causes = restartCauses(before, after, differences);
  return {
    ...versions,
    action: differences.length + causes.length > 0 ? 'update' : 'none',
    differences,
    restartCauses: causes,
    refusedFields: refusedFields(before, after, differences),
  };
}

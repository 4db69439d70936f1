/** What a write does to the clusters, and which part of that the user has to accept. */
import path from 'node:path';
import { diffCluster, type ClusterDiff } from '../../analysis/diff/cluster-diff';
import { resourceRemoved } from '../../analysis/diff/hazards/resource-removed';
import { titleOf } from '../../analysis/diff/title';
import type { DiffReport } from '../../fleet/diff/report';
import { workloadKindOf } from '../../analysis/kinds/lookup';
import type { Snapshot } from '../../analysis/snapshot/snapshot';
import { dataLostWith, deletesClaims } from '../../analysis/snapshot/sync-losses';
import { Failure } from '../../base/diagnostics/failure';
import { hasErrors } from '../../base/diagnostics/finding';
import { locationInFile, type SourceLocation } from '../../base/diagnostics/location';
import { quote } from '../../base/diagnostics/words';
import type { Secret } from '../../base/secrets/find';
import { shownPath } from '../../base/source/disk';
import { getIn } from '../../base/values/json';
import { isKind, refOf, type KubeObject } from '../../base/values/object';
import { renderClusters } from '../../fleet/output/render';
import type { Fleet } from '../../fleet/pipeline/build';
import { diffOutputs } from '../../fleet/pipeline/diff';
import type { Project } from '../../fleet/pipeline/project';
import { clusterOf, type OutputFile } from '../../inputs/stored/layout';
import { readOutput } from '../../inputs/stored/read';
import { modelPairs } from '../../inputs/stored/read-models';
import { isBuiltInKind } from '../../kubernetes/kinds';
import type { Risk } from './acceptance';
import { Refusal } from './refusal';

/** The output before and after a write. */
export interface OutputChange {
  readonly before: readonly OutputFile[];
  readonly after: readonly OutputFile[];
  /** The models that `after` was rendered from. */
  readonly models: readonly Snapshot[];
  /** The secrets among the variables, for the report to hide. */
  readonly secrets?: readonly Secret[];
}

export interface Effects {
  readonly diff: DiffReport;
  readonly risks: readonly Risk[];
}

/** True if the request itself asks to delete the object. `isKept` means that its data stays in the cluster. */
export type AsksToDelete = (object: KubeObject, isKept: boolean) => boolean;

/** Reverting a commit brings back a deleted workload but not its data, so only what may hold data is a risk. */
export function effectsOf(project: Project, change: OutputChange, asksToDelete?: AsksToDelete): Effects {
  const diff = reportOn(change);
  if (diff.kept.length === 0 && !diff.hazards.some(({ code }) => code === 'resource-removed'))
    return { diff, risks: [] };
  const clusters = modelPairs(change.before, change.after, change.models).map(diffCluster);
  const risks = clusters.flatMap((each) =>
    lossesIn(each)
      .filter(({ object, isKept }) => !asksToDelete?.(object, isKept))
      .map(({ object, isKept, message }) => ({
        code: 'objects-dropped',
        name: object.metadata.name,
        location: outputLocation(project, each.cluster),
        cluster: each.cluster,
        message,
        hint: isKept
          ? 'Its data stays in the cluster, but no pod of this config would use it.'
          : 'Reverting the change would not bring back any data that it holds.',
      })),
  );
  return { diff, risks };
}

/** All clusters share the config, so a write can change those that `--cluster` leaves out. */
export function changeElsewhere(project: Project, earlier: Fleet, later: Fleet): OutputChange {
  const omittedIn = ({ clusters }: Fleet): Fleet['clusters'] =>
    clusters.filter(({ cluster }) => !project.clusters?.includes(cluster.name));
  const omitted = omittedIn(later);
  const names = omitted.map(({ cluster }) => cluster.name);
  return {
    before: hasErrors(earlier.diagnostics)
      ? readOutput(project.outDir, names).files
      : renderClusters(omittedIn(earlier)),
    after: renderClusters(omitted),
    models: omitted.map(({ model }) => model),
  };
}

export function otherClusterRisks(project: Project, { before, after }: OutputChange): Risk[] {
  const changedIn = (files: readonly OutputFile[], others: readonly OutputFile[]): string[] => {
    const texts = textsByPath(others);
    return files.filter((file) => texts.get(file.path) !== file.text).map((file) => clusterOf(file.path));
  };
  return [...new Set([...changedIn(after, before), ...changedIn(before, after)])].map((cluster) => ({
    code: 'other-cluster',
    name: cluster,
    location: outputLocation(project, cluster),
    cluster,
    message: `The change gives new output for ${quote(cluster)}, which --cluster leaves out.`,
    hint: "Edit the override with one cluster's name. A cluster that extends that one follows, unless an override of its own holds the old value.",
  }));
}

export function textsByPath(files: readonly OutputFile[]): Map<string, string> {
  return new Map(files.map((file) => [file.path, file.text]));
}

export function outputLocation({ cwd, outDir }: Project, relative: string): SourceLocation {
  return locationInFile(shownPath(cwd, path.join(outDir, relative)));
}

function lossesIn(diff: ClusterDiff): { object: KubeObject; message: string; isKept: boolean }[] {
  const removed = resourceRemoved(diff, {}).flatMap(({ object, message }) => {
    const isLost =
      dataLostWith(object) !== undefined || deletesClaims(object, 'whenScaled') || isOpaque(diff, object);
    const hasClaims = getIn(object, ['spec', 'volumeClaimTemplates', 0]) !== undefined;
    return isLost || hasClaims ? { object, message, isKept: !isLost } : [];
  });
  const claims = diff.objects
    .filter(({ action, object }) => action === 'keep' && isKind(object, '', 'PersistentVolumeClaim'))
    .map(({ object }) => ({ object, message: `${titleOf(object)} leaves the output.`, isKept: true }));
  return [...removed, ...claims];
}

/** Berth cannot know what an operator deletes with its custom resource, which may be a database. */
function isOpaque({ before }: ClusterDiff, object: KubeObject): boolean {
  return !isBuiltInKind(object) && !workloadKindOf(object) && !before.find(refOf(object))?.traits.backends;
}

function reportOn({ before, after, models, secrets }: OutputChange): DiffReport {
  try {
    return diffOutputs(before, after, models, secrets);
  } catch (error) {
    // The earlier output may not parse, as after a merge conflict.
    if (error instanceof Failure)
      throw new Refusal('conflict', error.message, { hint: 'Run "berth synth".' });
    throw error;
  }
}

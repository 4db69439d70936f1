import { someOf } from '../../../../base/diagnostics/words';
import { textsOf } from '../../../../base/values/loose';
import { DEFINITIONS } from '../../../kinds/lookup';
import { customResourcesIn } from '../../../snapshot/definitions';
import type { Snapshot } from '../../../snapshot/snapshot';
import type { SourcedObject } from '../../../snapshot/objects';
import {
  annotationOf,
  applyModeOf,
  fluxSettingOf,
  hookOf,
  isAppliedBy,
  SYNC_ANNOTATIONS,
  TOOL_NAMES,
  type Sync,
} from '../../../snapshot/sync';
import type { Path } from '../../../../base/diagnostics/location';
import { getIn, type JsonObject } from '../../../../base/values/json';
import { groupOf } from '../../../../base/values/object';
import { listDefaultsOf } from '../../../../kubernetes/custom-resources/list-defaults';
import { defineRule } from '../../rule';
import { nameOf } from '../../wording';

/** A field whose live value never stays as it is in Git. */
interface Drift {
  readonly about: SourcedObject;
  readonly path: Path;
  readonly cause: string;
  readonly hint: string;
  /** The server fills the field in, which only a client-side comparison mistakes for a change. */
  readonly isDefaulted?: boolean;
  /** Setting the field back does harm, and `ignoreDifferences` alone does not stop a sync from doing that. */
  readonly isHarmedBySync?: boolean;
}

const RESPECT = 'RespectIgnoreDifferences=true';

export default defineRule({
  code: 'never-in-sync',
  severity: 'warning',
  summary: 'The cluster keeps changing a field that is written in Git.',
  check(model, report) {
    if (model.syncs.length === 0) return;
    const reported = new Set<SourcedObject>();
    for (const drift of [aggregatedRules, injectedBundles, scaledReplicas, listDefaults].flatMap((find) =>
      find(model),
    )) {
      const { about, path, cause, hint } = drift;
      const tool = model.syncsOf(about).find((unit) => notices(unit, drift))?.tool;
      if (!tool || reported.has(about)) continue;
      reported.add(about);
      const message = `${TOOL_NAMES[tool]} keeps applying ${nameOf(about)}, since ${cause}.`;
      report({ about, location: about.locate(...path), message, hint });
    }
  },
});

function notices(sync: Sync, drift: Drift): boolean {
  const { tool, settings } = sync;
  const { object } = drift.about;
  if (!isAppliedBy(object, tool)) return false;
  if (drift.isDefaulted && applyModeOf(object, sync) === 'server') return false;
  if (tool === 'flux') return fluxSettingOf(object, SYNC_ANNOTATIONS.fluxApply) !== 'ifnotpresent';
  if (hookOf(object)) return false;
  if (!settings.ignoreDifferences?.some((entry) => ignores(entry, drift))) return true;
  return drift.isHarmedBySync === true && !settings.syncOptions?.includes(RESPECT);
}

/** Berth cannot run jq or see field managers. So an expression counts if it names the field, and any manager counts. */
function ignores(entry: JsonObject, { about, path }: Drift): boolean {
  const { object, name, namespace } = about;

  const isForObject =
    ['*', groupOf(object.apiVersion)].includes(String(entry.group ?? '')) &&
    ['*', object.kind].includes(String(entry.kind)) &&
    (!entry.name || entry.name === name) &&
    (!entry.namespace || entry.namespace === namespace);
  const pointer = `/${path.join('/')}/`;
  const field = String(path.findLast((step) => typeof step === 'string'));
  return (
    isForObject &&
    (textsOf(entry.jsonPointers).some((each) => pointer.startsWith(`${each}/`)) ||
      textsOf(entry.jqPathExpressions).some(
        (each) => each.includes(field) || pointer.startsWith(`${each.replaceAll('.', '/')}/`),
      ) ||
      textsOf(entry.managedFieldsManagers).length > 0)
  );
}

function aggregatedRules(model: Snapshot): Drift[] {
  return model
    .ofKind('rbac.authorization.k8s.io', 'ClusterRole')
    .filter(({ object }) => object.aggregationRule != null && object.rules != null)
    .map((about) => ({
      about,
      path: ['rules'],
      cause: 'Kubernetes overwrites the rules of a role that has an aggregationRule',
      hint: 'Remove "rules", even if the list is empty.',
    }));
}

function injectedBundles(model: Snapshot): Drift[] {
  const injectors = DEFINITIONS.flatMap(({ injectsCaBundle }) => injectsCaBundle ?? []);
  return ['MutatingWebhookConfiguration', 'ValidatingWebhookConfiguration']
    .flatMap((kind) => model.ofKind('admissionregistration.k8s.io', kind))
    .flatMap((about) => {
      const by = injectors.find(({ annotations }) =>
        annotations.some((key) => annotationOf(about.object, key)),
      )?.by;
      return (by ? about.root.each('webhooks') : [])
        .map((each) => each.at('clientConfig.caBundle'))
        .filter(({ text }) => text)
        .map(({ path }) => ({
          about,
          path,
          cause: `${by} overwrites its caBundle`,
          hint: 'Remove "caBundle".',
        }));
    });
}

function scaledReplicas(model: Snapshot): Drift[] {
  return model.workloads.flatMap((about) => {
    const { autoscaler, replicas, object } = about;
    const written = getIn(object, ['spec', 'replicas']);
    const drift = { about, path: ['spec', 'replicas'], isHarmedBySync: true };
    if (written && about.isTakenOver) {
      const cause = `another workload runs its pods and scales it to 0, and each sync sets that back to ${String(written)}`;
      return { ...drift, cause, hint: model.wordingOf(about).removeReplicas };
    }
    // An autoscaler leaves a workload at 0 alone.
    if (!autoscaler || !written || (replicas?.min === written && replicas.max === written)) return [];
    return {
      ...drift,
      cause: `${nameOf(autoscaler)} changes its replicas, and each sync sets them back to ${String(written)}`,
      hint: 'Remove "replicas". "berth diff" then gives the steps that keep the pods running.',
    };
  });
}

/** A CRD tells all of its kind's defaults. Without one, Berth knows those of a few kinds. */
function listDefaults(model: Snapshot): Drift[] {
  if (!model.isSyncedBy('argocd')) return [];
  const drifts = new Map<SourcedObject, Drift>();
  const cause = 'the server adds defaults inside its lists';
  const add = (about: SourcedObject, path: Path, hint: string): unknown =>
    drifts.set(about, { about, path, cause, hint, isDefaulted: true });
  for (const about of model.withTrait('defaultedItem')) {
    const { path, hint = '' } = about.traits.defaultedItem?.(about.root) ?? {};
    if (path) add(about, path, hint);
  }
  for (const [about, definition] of customResourcesIn(model)) {
    const defaults = listDefaultsOf(about.object, definition);
    const lines = new Set(defaults.map(({ field, value }) => `${field}: ${JSON.stringify(value)}`));
    const hint = `Write out the CRD's defaults in each item: ${someOf([...lines], String)}.`;
    if (defaults[0]) add(about, defaults[0].path, hint);
  }
  return [...drifts.values()];
}

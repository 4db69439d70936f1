import path from 'node:path';
import type { GitOpsTool } from '../../cluster/facts';
import type { ClusterModel } from '../../cluster/model';
import { ownerOf } from '../../cluster/owners';
import { GITOPS_LABELS, hookOf, isKeptBy, SYNC_ANNOTATIONS } from '../../cluster/sync';
import { listOf, quote } from '../../diagnostics/words';
import { getIn, own } from '../../values/json';
import { refOf, type KubeObject } from '../../values/object';
import type { ClusterDiff } from '../cluster-diff';
import { titleOf } from '../title';
import type { HazardRule, Warning } from './rule';

interface Tool {
  readonly tool: GitOpsTool;
  readonly group: string;
  readonly kind: string;
  readonly pathField: readonly string[];
  /** The merge patch after which deleting one deletes nothing else. */
  readonly detach: string;
  readonly optOut: string;
  cascades(object: KubeObject): boolean;
}

const TOOLS: readonly Tool[] = [
  {
    tool: 'argocd',
    group: 'argoproj.io',
    kind: 'Application',
    pathField: ['spec', 'source', 'path'],
    detach: '{"metadata":{"finalizers":null}}',
    optOut: `${SYNC_ANNOTATIONS.syncOptions}: Prune=false,Delete=false`,
    cascades: ({ metadata }) => metadata.finalizers !== undefined,
  },
  {
    tool: 'flux',
    group: 'kustomize.toolkit.fluxcd.io',
    kind: 'Kustomization',
    pathField: ['spec', 'path'],
    detach: '{"spec":{"deletionPolicy":"Orphan"}}',
    optOut: `${SYNC_ANNOTATIONS.fluxPrune}: disabled`,
    cascades: (object) => getIn(object, ['spec', 'deletionPolicy']) !== 'Orphan',
  },
];

/** Objects pass from one Application or Kustomization to another, and the one that loses them may prune them. */
export const ownerChanged: HazardRule = (diff) => [
  ...TOOLS.flatMap((tool) => changedSplit(diff, tool) ?? []),
  ...movedObjects(diff),
];

function changedSplit({ cluster, before, after }: ClusterDiff, tool: Tool): Warning | undefined {
  const [earlier, later] = [appliedByHand(before, tool), appliedByHand(after, tool)];
  if (!earlier || !later) return undefined;
  const [wasSplit, isSplit] = [earlier, later].map((object) => roleOf(object) === 'root');
  const { name, namespace } = earlier.metadata;
  if (wasSplit === isSplit && (!isSplit || namespace === later.metadata.namespace)) return undefined;

  const kubectl = `kubectl --namespace ${namespace}`;
  const resource = `${tool.kind.toLowerCase()}s.${tool.group}`;
  const detach = `--type merge --patch '${tool.detach}'`;
  const owners = `${resource} --selector ${GITOPS_LABELS.cluster}=${cluster},${GITOPS_LABELS.role}=owner`;
  const folder = String(getIn(later, tool.pathField));
  const file = isSplit ? folder : path.posix.join(folder, '..', '_gitops', tool.tool, cluster);
  const change =
    wasSplit === isSplit
      ? `moves its ${tool.kind}s to the namespace ${quote(String(later.metadata.namespace))}`
      : `goes to ${isSplit ? `one ${tool.kind} for each namespace` : `a single ${tool.kind}`}`;
  return {
    object: { ...earlier, metadata: { name: cluster, namespace } },
    message: `Cluster ${quote(cluster)} ${change}: every object gets a new owner, and a merge alone does not hand it over.`,
    hint: [
      `Before you merge, remove the old ${wasSplit ? `${tool.kind}s` : tool.kind}. In this order, nothing that runs is deleted:`,
      ...(tool.cascades(earlier) ? [`  ${kubectl} patch ${resource} ${name} ${detach}`] : []),
      `  ${kubectl} delete ${resource} ${name}`,
      ...(wasSplit
        ? [
            `  ${kubectl} get ${owners} --output name | xargs ${kubectl} patch ${detach}`,
            `  ${kubectl} delete ${owners}`,
          ]
        : []),
      'After the merge, from the root of the repository:',
      `  kubectl apply --filename ${shellWord(`${file}.k8s.yaml`)}`,
    ].join('\n'),
  };
}

/** The root, or the one that syncs the whole cluster. */
function appliedByHand(model: ClusterModel, { group, kind }: Tool): KubeObject | undefined {
  return model
    .ofKind(group, kind)
    .find(({ source, object }) => source.kind === 'gitops' && roleOf(object) !== 'owner')?.object;
}

function roleOf({ metadata }: KubeObject): string | undefined {
  return own(metadata.labels, GITOPS_LABELS.role);
}

function shellWord(text: string): string {
  return /^[\w./-]+$/.test(text) ? text : `'${text.replaceAll("'", `'\\''`)}'`;
}

/** An owner can change with no change to the object, as when a webhook for its kind is added. */
function movedObjects({ before, after }: ClusterDiff): Warning[] {
  if (!before.facts.isSplit || !after.facts.isSplit) return [];
  const tools = TOOLS.filter(({ tool }) => after.facts.syncedBy.includes(tool));
  return after.objects.flatMap((later) => {
    const earlier = before.find(refOf(later.object));
    if (!earlier || earlier.isExternal || later.isExternal) return [];
    const [from, to] = [ownerOf(before, earlier), ownerOf(after, later)];
    if (from === to) return [];
    // Argo CD does not prune hooks.
    const pruning = tools.filter(
      ({ tool }) => !isKeptBy(earlier.object, tool) && !(tool === 'argocd' && hookOf(earlier.object)),
    );
    if (pruning.length === 0) return [];
    const kinds = listOf(pruning.map(({ kind }) => kind));
    return {
      object: later.object,
      message: `${titleOf(later.object)} moves from the ${kinds} of ${quote(from)} to that of ${quote(to)}: the first may prune it, even after the second has applied it.`,
      hint: `First annotate it with ${listOf(pruning.map(({ optOut }) => `"${optOut}"`))}, merge, and wait for the sync. Then move it, and then remove the annotation.`,
    };
  });
}

/** The words of a hint that depend on how the objects were written: the names of settings, and some remedies. */
import type { Path } from '../../base/diagnostics/location';
import type { ObjectRef } from '../../base/values/object';
import type { GitOpsTool } from './sync';

/** The words for an object that is written out in a manifest. A source replaces those that differ for its objects. */
export const MANIFEST_WORDING = {
  maxSurge: 'maxSurge',
  maxUnavailable: 'maxUnavailable',
  strategy: 'the strategy',
  tolerations: "the pod's tolerations",
  allow: (code: string): string => `pass --allow ${code}`,
  listObject: ({ kind }: ObjectRef): string =>
    `If it exists already, ${kind === 'Namespace' ? 'name it with --namespace' : 'give it with one more --manifests'}.`,
  listWorkload: 'If something else makes the pods, give their workload with one more --manifests.',
  freeNodes: 'Raise nodes.max, or shrink or move a workload.',
  removeReplicas: 'Remove "replicas".',
  removeDuplicate: 'Rename or remove one of them.',
};

export interface Wording extends Readonly<typeof MANIFEST_WORDING> {
  /** The settings that hold the requests and the limits of one container. */
  readonly size?: { readonly container: string; readonly requests: string; readonly limits: string };
  /** The setting that holds patches of generated objects, by their kind. */
  readonly patches?: string;
  /** How to give the pods the settings that the restricted Pod Security standard demands. */
  readonly restrictPods?: string;
  /** What to do with a written copy of this generated object. */
  readonly removeCopy?: string;
}

/** Where a cluster's sync is configured, and the remedies that change that. */
export interface SyncWording {
  /** Each is a path for `ClusterFacts.locate`. */
  readonly paths: Readonly<Record<GitOpsTool | 'projects' | 'fluxWait', Path>>;
  readonly decrypt: Readonly<Record<GitOpsTool, string>>;
  /** How to make an Application smaller, by what it holds now. */
  readonly divide: Readonly<Record<'cluster' | 'namespace' | 'source', string>>;
  readonly restoreOrder: string;
  readonly useProjects: string;
}

/** The words for a cluster whose Applications and Kustomizations are written out. */
export const WRITTEN_SYNC_WORDING: SyncWording = {
  paths: { argocd: ['Application'], flux: ['Kustomization'], projects: [], fluxWait: [] },
  decrypt: { argocd: 'Use a plugin for SOPS, or a SealedSecret.', flux: 'Set spec.decryption.' },
  divide: { cluster: 'Divide the sync', namespace: 'Divide the sync', source: 'Divide the sync' },
  restoreOrder: 'Set "dependsOn" and "wait"',
  useProjects: 'Remove it.',
};

import path from 'node:path';
import type { Construct } from 'constructs';
import type { ClusterConfig } from '../schemas/cluster';
import type { JsonObject } from '../values/json';
import type { ObjectMeta } from '../values/object';
import { objectOf } from './chart';
import { Manifest } from './manifest';
import type { GitOpsObjects } from './manifest-file';

type GitOps = NonNullable<ClusterConfig['gitops']>;

/** Where a cluster's manifests are to be found. */
interface Source {
  readonly cluster: string;
  readonly repoURL: string;
  readonly revision: string;
  readonly folder: string;
}

interface ArgoProps {
  /** What to sync. */
  readonly source: Source;
  /** The cluster's `gitops.argocd`. */
  readonly argocd: NonNullable<GitOps['argocd']>;
}

interface FluxProps {
  /** What to sync. */
  readonly source: Source;
  /** The cluster's `gitops.flux`. */
  readonly flux: NonNullable<GitOps['flux']>;
}

/** The objects that make Argo CD or Flux sync a cluster's folder. */
export function gitOpsObjects({ name, gitops }: ClusterConfig): GitOpsObjects {
  if (!gitops) return {};
  const source: Source = {
    cluster: name,
    repoURL: gitops.repoURL,
    revision: gitops.revision ?? 'main',
    folder: path.posix.join(gitops.path ?? 'dist', name),
  };
  const { argocd, flux } = gitops;
  return {
    ...(argocd && { argocd: [objectOf(ArgoApplication, { source, argocd })] }),
    ...(flux && {
      flux: [objectOf(FluxRepository, { source, flux }), objectOf(FluxKustomization, { source, flux })],
    }),
  };
}

/** It has no resources finalizer, so deleting it leaves the workloads running. */
class ArgoApplication extends Manifest {
  static readonly kind = 'Application' as const;

  constructor(scope: Construct, id: string, { source, argocd }: ArgoProps) {
    super(scope, id, {
      apiVersion: 'argoproj.io/v1alpha1',
      kind: ArgoApplication.kind,
      metadata: {
        ...metadataOf(source, argocd.namespace ?? 'argocd'),
        // Commits that touch other clusters' folders need no refresh.
        annotations: { 'argocd.argoproj.io/manifest-generate-paths': '.' },
      },
      spec: {
        project: argocd.project ?? 'default',
        source: {
          repoURL: source.repoURL,
          targetRevision: source.revision,
          path: source.folder,
          directory: { recurse: true },
        },
        destination: argocd.server === undefined ? { name: argocd.name } : { server: argocd.server },
        // Synth empties a cluster only when told to, and Argo CD should then follow.
        syncPolicy: { automated: { prune: true, selfHeal: true, allowEmpty: true } },
      },
    });
  }
}

class FluxRepository extends Manifest {
  static readonly kind = 'GitRepository' as const;

  constructor(scope: Construct, id: string, { source, flux }: FluxProps) {
    super(scope, id, {
      apiVersion: 'source.toolkit.fluxcd.io/v1',
      kind: FluxRepository.kind,
      metadata: metadataOf(source, flux.namespace ?? 'flux-system'),
      spec: {
        interval: '1m',
        url: source.repoURL.replace(/^([\w.-]+@[\w.-]+):\/?/, 'ssh://$1/'),
        ref: fluxRef(source.revision),
        ...(flux.secretRef !== undefined && { secretRef: { name: flux.secretRef } }),
      },
    });
  }
}

class FluxKustomization extends Manifest {
  static readonly kind = 'Kustomization' as const;

  constructor(scope: Construct, id: string, { source, flux }: FluxProps) {
    super(scope, id, {
      apiVersion: 'kustomize.toolkit.fluxcd.io/v1',
      kind: FluxKustomization.kind,
      metadata: metadataOf(source, flux.namespace ?? 'flux-system'),
      spec: {
        interval: '10m',
        sourceRef: { kind: 'GitRepository', name: source.cluster },
        path: source.folder,
        prune: true,
        deletionPolicy: 'Orphan',
      },
    });
  }
}

/** Argo CD works out what a revision is; Flux must be told. */
function fluxRef(revision: string): JsonObject {
  if (revision.startsWith('refs/')) return { name: revision };
  if (/^([0-9a-f]{40}|[0-9a-f]{64})$/.test(revision)) return { commit: revision };
  return /^v?\d+\.\d+\.\d+([-+][\w.+-]+)?$/.test(revision) ? { tag: revision } : { branch: revision };
}

function metadataOf({ cluster }: Source, namespace: string): ObjectMeta {
  return { name: cluster, namespace, labels: { 'app.kubernetes.io/managed-by': 'berth' } };
}

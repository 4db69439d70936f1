import path from 'node:path';
import type { SourcedObject } from '../../../analysis/snapshot/objects';
import type { GitOpsTool } from '../../../analysis/snapshot/sync';
import {
  GITOPS_TOOLS,
  namespaceOfFolder,
  syncUnit,
  type SyncUnit,
} from '../../../analysis/snapshot/sync-units';
import { ownersFolder } from '../../../inputs/stored/layout';
import type { ClusterConfig } from '../../schemas/cluster';
import type { GitOpsConfig } from '../../schemas/gitops';
import { compareText } from '../../../base/diagnostics/words';
import { own } from '../../../base/values/json';
import type { KubeObject } from '../../../base/values/object';
import { objectOf } from '../chart';
import type { GitOpsObjects } from '../manifest-file';
import { ArgoApplication } from './argocd';
import { FluxKustomization, FluxRepository } from './flux';
import { hasRoot, partsOf } from './split';
import type { SyncTarget } from './target';

/** The objects that a user applies once, to make Argo CD or Flux sync a cluster. */
export function gitOpsObjects(
  { name, gitops }: ClusterConfig,
  objects: readonly SourcedObject[] = [],
): GitOpsObjects {
  if (!gitops) return {};
  const { argocd, flux } = gitops;
  const targetFor = (tool: GitOpsTool): SyncTarget =>
    hasRoot(gitops)
      ? { role: 'root', ...folderIn(gitops, name, ownersFolder(tool, name)) }
      : {
          role: 'cluster',
          ...folderIn(gitops, name, name),
          destination: namespaceForProject(gitops, objects),
        };
  const fluxProps = flux && { target: targetFor('flux'), flux };
  return {
    ...(argocd && { argocd: [objectOf(ArgoApplication, { target: targetFor('argocd'), argocd })] }),
    ...(fluxProps && { flux: [objectOf(FluxRepository, fluxProps), objectOf(FluxKustomization, fluxProps)] }),
  };
}

/** The Applications and Kustomizations that sync a cluster's objects: one for each tool and each part of its split. */
export function syncUnitsOf({ name, gitops }: ClusterConfig, objects: readonly SourcedObject[]): SyncUnit[] {
  if (!gitops) return [];
  const fallback = namespaceForProject(gitops, objects);
  return GITOPS_TOOLS.filter((tool) => gitops[tool]).flatMap((tool) =>
    partsOf(gitops, objects, tool).flatMap(({ folder, owns, ...order }) => {
      const source = folderIn(gitops, name, path.posix.join(name, folder));
      const destination = namespaceOfFolder(folder) ?? fallback;
      const target: SyncTarget = folder
        ? { role: 'owner', ...source, destination, owner: folder, order }
        : { role: 'cluster', ...source, destination };
      const object = syncObject(tool, target, gitops);
      return object ? syncUnit({ tool, object, folder, owns }) : [];
    }),
  );
}

/** A project that lists its namespaces refuses an Application that names none. Any one that it syncs to will do. */
function namespaceForProject(
  { argocd }: GitOpsConfig,
  objects: readonly SourcedObject[],
): string | undefined {
  if (!argocd || (argocd.project ?? 'default') === 'default') return undefined;
  const namespaces = new Set(objects.flatMap((each) => (each.isExternal ? [] : (each.namespace ?? []))));
  return [...namespaces].sort(compareText).find((namespace) => !own(argocd.projects, namespace));
}

function syncObject(
  tool: GitOpsTool,
  target: SyncTarget,
  { argocd, flux }: GitOpsConfig,
): KubeObject | undefined {
  return tool === 'argocd'
    ? argocd && objectOf(ArgoApplication, { target, argocd })
    : flux && objectOf(FluxKustomization, { target, flux });
}

export const DEFAULT_OUTPUT_PATH = 'dist';

function folderIn(gitops: GitOpsConfig, cluster: string, folder: string): Omit<SyncTarget, 'role'> {
  const { repoURL, revision = 'main', path: output = DEFAULT_OUTPUT_PATH } = gitops;
  const split = gitops.split === 'resource' ? gitops.split : undefined;
  return { cluster, repoURL, revision, split, path: path.posix.join(output, folder) };
}

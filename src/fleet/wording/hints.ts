/** What the checks' hints call the config's fields, and the remedies that only a config has. */
import type { GeneratorFacts, SourcedObject } from '../../analysis/snapshot/objects';
import type { SyncWording, Wording } from '../../analysis/snapshot/wording';
import { quote } from '../../base/diagnostics/words';
import type { ObjectRef } from '../../base/values/object';

const IN_CONFIG: Partial<Wording> = {
  allow: (code) => `add allow: [${code}]`,
  listObject: (ref) =>
    `If it is made outside Git, list ${externalEntry(ref)} under "objects" in a Bundle with "external: true".`,
  listWorkload: 'If the pods are made outside Git, list their workload in a Bundle with "external: true".',
  freeNodes: 'Raise nodes.max, or shrink or move a resource. "berth pools" shows what each one takes.',
  removeDuplicate:
    'Rename or remove one of them. An object that several resources share belongs in a Bundle.',
  removeCopy: 'Rename or remove this one. To change an object that Berth makes for a resource, use patches.',
};

export const SYNC_WORDING: SyncWording = {
  paths: {
    argocd: ['gitops', 'argocd'],
    flux: ['gitops', 'flux'],
    projects: ['gitops', 'argocd', 'projects'],
    fluxWait: ['gitops', 'flux', 'patch', 'spec', 'wait'],
  },
  decrypt: {
    argocd:
      'Argo CD needs a plugin for that. Name it in gitops.argocd.patch under spec.source.plugin, or use a SealedSecret.',
    flux: 'Set gitops.flux.patch to {spec: {decryption: {provider: sops, secretRef: {name: sops-age}}}}.',
  },
  divide: {
    cluster: 'Set gitops.split: namespace',
    namespace: 'Set gitops.split: resource',
    source: 'Divide it among more Bundles',
  },
  restoreOrder: 'Take "dependsOn" and "wait" out of gitops.flux.patch',
  useProjects: 'Set gitops.split: namespace or resource, or remove it.',
};

export function wordingOf({ source, generator }: SourcedObject): Partial<Wording> {
  if (source.kind === 'manifests') return {};
  return { ...IN_CONFIG, ...(generator && inResource(generator)) };
}

/** The fields of a worker or a job are under its key, as in `workers.mail.hosting.cpu`. */
function inResource({ component, mainContainer, nodePool }: GeneratorFacts): Partial<Wording> {
  const prefix = component ? `${component.group}.${component.key}.` : '';
  const hosting = `${prefix}hosting`;
  return {
    size: { container: mainContainer, requests: hosting, limits: `${hosting}.limits` },
    maxSurge: `${hosting}.maxSurge`,
    maxUnavailable: `${hosting}.maxUnavailable`,
    strategy: `${hosting}.deployStrategy`,
    patches: `${prefix}patches`,
    removeReplicas: `Set ${hosting}.autoscaler: external, which leaves the count out.`,
    restrictPods: 'Set "security: restricted", and change by hand what that does not cover.',
    ...(nodePool && { tolerations: "the pool's tolerations, or to pod.tolerations" }),
  };
}

function externalEntry({ group, kind, namespace, name }: ObjectRef): string {
  const apiVersion = group.includes('.') && !group.endsWith('.k8s.io') ? `apiVersion: ${group}/v1, ` : '';
  const scope = namespace === undefined ? '' : `, namespace: ${quote(namespace)}`;
  return `{${apiVersion}kind: ${kind}, metadata: {name: ${quote(name)}${scope}}}`;
}

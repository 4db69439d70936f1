import type { Summary } from './types';

/** What an output file was made from, as far as its path tells. */
export interface Source extends Pick<Summary, 'kind' | 'namespace' | 'name'> {
  readonly cluster: string;
  readonly path: string;
}

const MANIFEST = /^([^/]+)\/(?:(.+)\/)?([^/]+?)(?:\.(routing|bundle|app))?\.k8s\.yaml$/;

/** Undefined for a file that holds no objects, such as a cluster's README. */
export function sourceOf(path: string): Source | undefined {
  const [, top, folder = null, name, suffix] = MANIFEST.exec(path) ?? [];
  if (top === undefined || name === undefined) return undefined;
  if (top === '_gitops')
    return { path, cluster: name, kind: 'gitops', namespace: null, name: folder ?? name };
  const location = { path, cluster: top, namespace: folder };
  if (suffix === 'routing' || suffix === 'bundle') return { ...location, kind: suffix, name };
  if (suffix === 'app') return { ...location, kind: 'extension', name: 'extend.js' };
  if (name === '00-namespace')
    return { ...location, kind: 'namespace', namespace: null, name: folder ?? name };
  return { ...location, kind: 'resource', name };
}

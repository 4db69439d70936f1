export const GITOPS_FOLDER = '_gitops';
export const README = 'README.md';

export interface OutputFile {
  /** Under the output folder, with forward slashes. */
  readonly path: string;
  readonly text: string;
}

export function gitOpsPath(tool: string, cluster: string): string {
  return `${GITOPS_FOLDER}/${tool}/${cluster}.k8s.yaml`;
}

/** The cluster that an output file belongs to, its GitOps files included. */
export function clusterOf(path: string): string {
  const folder = path.slice(0, path.indexOf('/'));
  if (folder !== GITOPS_FOLDER) return folder;
  return path.slice(path.lastIndexOf('/') + 1).replace(/\.k8s\.yaml$/, '');
}

/** Whether a sync applies this file to its cluster. */
export function holdsClusterObjects(path: string): boolean {
  return !path.endsWith(README) && !path.startsWith(`${GITOPS_FOLDER}/`);
}

/** What a file such as `ml/jobs.routing.k8s.yaml` is about, from its path in a cluster's folder. */
export function subjectOfFile(file: string): { namespace: string | null; name: string } {
  const [, folder = '', name = file, suffix] =
    /^(.*)\/([^/]+?)(?:\.(routing|bundle|app))?\.k8s\.yaml$/.exec(file) ?? [];
  if (name === '00-namespace') return { namespace: null, name: folder };
  return { namespace: folder, name: suffix === 'app' ? 'extend.js' : name };
}

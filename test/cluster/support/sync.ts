import { identityOf, type KubeObject } from '../../../src/values/object';
import { bodyOf, type Cluster } from './client';
import { inParallel } from './wait';

/** `client` is how Argo CD applies by default; `server` is how Flux always does. */
export type ApplyMode = 'client' | 'server';

export const APPLY_MODES: readonly ApplyMode[] = ['client', 'server'];

/** Stands in for one Argo CD Application or Flux Kustomization: it applies, and prunes what it applied before. */
export class Application {
  private applied: readonly KubeObject[] = [];

  constructor(
    private readonly cluster: Cluster,
    private readonly mode: ApplyMode,
  ) {}

  /** Throws the server's message if an object is refused. Returns the server's warnings. */
  async sync(objects: readonly KubeObject[]): Promise<string[]> {
    const isFirst = ({ kind }: KubeObject) => kind === 'Namespace' || kind === 'CustomResourceDefinition';
    const warnings = [
      ...(await this.apply(objects.filter(isFirst))),
      ...(await this.apply(objects.filter((object) => !isFirst(object)))),
    ];
    const wanted = new Set(objects.map(identityOf));
    const retired = this.applied.filter((object) => !wanted.has(identityOf(object)));
    await inParallel(retired, (object) => this.prune(object));
    this.applied = objects;
    return warnings;
  }

  private async apply(objects: readonly KubeObject[]): Promise<string[]> {
    const byServer = (object: KubeObject) =>
      this.mode === 'server' || hasSyncOption(object, 'ServerSideApply=true');
    const answers = await inParallel(objects.filter(byServer), (object) =>
      this.cluster.apply(object, { manager: 'gitops' }),
    );
    answers.forEach(bodyOf);
    const warnings = answers.flatMap((answer) => answer.warnings);

    const items = objects.filter((object) => !byServer(object));
    if (items.length === 0) return warnings;
    const list = JSON.stringify({ apiVersion: 'v1', kind: 'List', items });
    const { status, stderr } = await this.cluster.kubectl(['apply', '--validate=strict', '-f', '-'], list);
    if (status !== 0) throw new Error(stderr);
    return [...warnings, ...stderr.split('\n').filter(Boolean)];
  }

  /** Both tools read their opt-out from the live object. */
  private async prune(object: KubeObject): Promise<void> {
    const live = await this.cluster.get(object);
    if (!live) return;
    const isKept =
      this.mode === 'client'
        ? hasSyncOption(live, 'Prune=false')
        : live.metadata.annotations?.['kustomize.toolkit.fluxcd.io/prune'] === 'disabled';
    if (!isKept) await this.cluster.remove(object);
  }
}

function hasSyncOption(object: KubeObject, option: string): boolean {
  const options = object.metadata.annotations?.['argocd.argoproj.io/sync-options'] ?? '';
  return options.split(',').some((text) => text.trim() === option);
}

import { isImplied } from '../../cluster/implied-objects';
import type { ClusterModel } from '../../cluster/model';
import type { Diagnostic } from '../../diagnostics/finding';
import { Failure } from '../../diagnostics/failure';
import { workloadKindOf } from '../../kubernetes/workload-kinds';
import { refusal, type Input, type LeftOut } from '../../manifests/input';
import { readObjects } from '../../manifests/objects';
import { asApplied } from '../../manifests/rendered';
import { withLock } from '../../output/lock';
import type { Project } from '../../pipeline/project';
import { DEFAULT_NAMESPACE } from '../../schemas/common';
import { groupBy } from '../../values/group';
import { deepEqual, isEmpty } from '../../values/json';
import { listAt, omit, textAt } from '../../values/maps';
import { identityOf, refOf, type KubeObject } from '../../values/object';
import { configText } from '../config-text';
import { DraftConfig, type ImportedFile } from '../draft-config';
import { nameOf } from '../manifests/read';
import { firstFree, toLabel } from '../names';
import { essentialsOf } from './essentials';

interface ExternalOptions {
  /** For objects that name none. @default 'default' */
  readonly namespace?: string;
  readonly dryRun?: boolean;
}

export interface ExternalImport {
  readonly clusters: readonly string[];
  readonly files: readonly ImportedFile[];
  readonly leftOut: readonly LeftOut[];
  /** What the checks find now that they know these objects. It stops no import, since it is true of the cluster. */
  readonly diagnostics: readonly Diagnostic[];
}

/** Records objects that are made outside Git, in an external Bundle for each namespace. The output does not change. */
export async function importExternal(
  project: Project,
  input: Input,
  { namespace = DEFAULT_NAMESPACE, dryRun }: ExternalOptions,
): Promise<ExternalImport> {
  const { objects, malformed } = readObjects(input, namespace);
  if (malformed.length > 0) throw refusal('The input has errors.', malformed);
  if (objects.length === 0)
    throw new Failure('The input holds no Kubernetes object to import. Nothing was written.');
  const unique = new Map(objects.map(({ object }) => [identityOf(object), asApplied(object)]));
  const work = (): ExternalImport => {
    const config = new DraftConfig(project);
    const result = plan(config, [...unique.values()]);
    if (!dryRun) config.write();
    return result;
  };
  return dryRun ? work() : withLock(project.outDir, work);
}

function plan(config: DraftConfig, objects: readonly KubeObject[]): ExternalImport {
  const files = config.addFirstClusters();
  const before = config.build();
  const models = before.clusters.map(({ model }) => model);
  const clusters = models.map(({ facts }) => facts.name);

  const leftOut: LeftOut[] = [];
  const wanted = objects.flatMap((object) => {
    const essentials = essentialsOf(object);
    const reason = essentials ? reasonToLeaveOut(object, essentials, models) : 'no check looks at these';
    if (reason !== undefined) leftOut.push({ what: nameOf(object), reason });
    return essentials && reason === undefined ? [essentials] : [];
  });

  const taken = new Set(before.config.bundles.map(({ value }) => value.name));
  for (const [namespace, members] of groupBy(wanted, ({ metadata }) => metadata.namespace ?? '')) {
    const stem = toLabel(
      ['external', ...(clusters.length === 1 ? clusters : []), namespace].filter(Boolean).join('-'),
    );
    const name = firstFree([stem], (choice) => taken.has(choice));
    taken.add(name);
    const entries = members.map((object) => ({ ...object, metadata: omit(object.metadata, 'namespace') }));
    const bundle = {
      kind: 'Bundle',
      name,
      namespace: namespace || undefined,
      clusters,
      external: true,
      objects: entries,
    };
    files.push({
      name: config.add('bundles', name, configText(config.literal(bundle))),
      kinds: members.map(({ kind }) => kind),
    });
  }

  const keyOf = ({ file, line, code }: Diagnostic): string => `${file}:${line} ${code}`;
  const known = new Set(before.diagnostics.map(keyOf));
  const diagnostics = config.build().diagnostics.filter((diagnostic) => !known.has(keyOf(diagnostic)));
  return { clusters, files, leftOut, diagnostics };
}

function reasonToLeaveOut(
  object: KubeObject,
  essentials: KubeObject,
  models: readonly ClusterModel[],
): string | undefined {
  const ref = refOf(object);
  // What an operator owns is kept, since nothing else tells of it.
  const isMadeByWorkload = listAt(object, 'metadata', 'ownerReferences').some(
    (owner) => object.kind === 'Pod' || workloadKindOf(owner as KubeObject),
  );
  if (isMadeByWorkload) return 'made by the workload that owns them';
  if (textAt(object, 'type')?.startsWith('helm.sh/')) return 'no check looks at these';
  const isPlain = ref.kind !== 'Namespace' || isEmpty(essentials.metadata.labels);
  if (isPlain && models.every((model) => isImplied(model, ref))) return 'Berth knows these already';

  const present = models.flatMap((model) => model.find(ref) ?? []);
  if (present.length === 0) return undefined;
  if (present.some(({ isExternal }) => !isExternal)) {
    return ref.kind === 'Namespace' && !isPlain
      ? 'Berth writes these Namespaces; for their labels to count, write them out in a Bundle'
      : 'Berth writes these';
  }
  return present.length === models.length && present.every((each) => deepEqual(each.object, essentials))
    ? 'already in the config'
    : 'listed as external in another form; to refresh a Bundle, delete it and import again';
}

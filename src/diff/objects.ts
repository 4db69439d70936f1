import { loadAll, YAMLException } from 'js-yaml';
import { Failure, messageOf } from '../diagnostics/failure';
import type { OutputFile } from '../output/render';
import { getIn } from '../values/json';
import { identityOf, type KubeObject } from '../values/object';
import { differencesBetween, type Difference } from '../kubernetes/updates/compare';
import { groupBy } from '../values/group';
import { refusedFields } from '../kubernetes/updates/immutable';
import { restartCauses } from '../kubernetes/updates/restarts';
import { sourceOf, type Source } from './source';
import type { Action } from './types';

/** One object of a file whose text changed. The object itself may not have. */
export interface ObjectDiff {
  /** Where it is now, or where it was. */
  readonly source: Source;
  /** `after`, or `before` if it is gone. */
  readonly object: KubeObject;
  readonly before?: KubeObject;
  readonly after?: KubeObject;
  readonly action: Action | 'keep' | 'none';
  readonly differences: readonly Difference[];
  readonly restartCauses: readonly Difference[];
  readonly refusedFields: readonly string[];
}

interface Versions {
  source: Source;
  object: KubeObject;
  before?: KubeObject;
  after?: KubeObject;
}

const DEEPEST_NESTING = 1000;

/**
 * Pairs the objects of two outputs by identity, for each cluster that has any to pair. A file with the same text on
 * both sides is not parsed: an identity is unique on a cluster, so nothing can have moved into or out of it.
 */
export function diffObjects(
  base: readonly OutputFile[],
  head: readonly OutputFile[],
): Map<string, ObjectDiff[]> {
  const parsed = new Map<string, KubeObject[]>();
  const paired = new Map<string, Versions>();
  const sides = [
    ['after', head, base],
    ['before', base, head],
  ] as const;
  for (const [side, files, others] of sides) {
    const otherTexts = new Map(others.map((file) => [file.path, file.text]));
    for (const file of files) {
      const source = otherTexts.get(file.path) === file.text ? undefined : sourceOf(file.path);
      if (!source) continue;
      const objects = parsed.get(file.text) ?? parseObjects(file);
      parsed.set(file.text, objects);
      for (const object of objects) {
        const key = `${source.cluster}/${source.kind === 'gitops'}/${identityOf(object)}`;
        paired.set(key, { source, object, ...paired.get(key), [side]: object });
      }
    }
  }
  const diffs = [...paired.values()].map(judge);
  return groupBy(diffs, (diff) => diff.source.cluster);
}

function judge(versions: Versions): ObjectDiff {
  const { object, before, after } = versions;
  if (!before || !after) {
    const action = after ? 'create' : optsOutOfPruning(object) ? 'keep' : 'delete';
    return { ...versions, action, differences: [], restartCauses: [], refusedFields: [] };
  }
  const differences = differencesBetween(before, after);
  const causes = restartCauses(before, after, differences);
  return {
    ...versions,
    action: differences.length + causes.length > 0 ? 'update' : 'none',
    differences,
    restartCauses: causes,
    refusedFields: refusedFields(before, after, differences),
  };
}

/** Only with the opt-outs of both tools is it certain to stay. */
function optsOutOfPruning(object: KubeObject): boolean {
  const annotation = (key: string): string => String(getIn(object, ['metadata', 'annotations', key]));
  return (
    /(^|,)\s*Prune=false\s*(,|$)/.test(annotation('argocd.argoproj.io/sync-options')) &&
    annotation('kustomize.toolkit.fluxcd.io/prune') === 'disabled'
  );
}

function parseObjects({ path, text }: OutputFile): KubeObject[] {
  try {
    const documents = loadAll(text, { maxAliases: 0, maxDepth: DEEPEST_NESTING }).filter(
      (each) => each != null,
    );
    if (documents.every(isKubeObject)) return documents;
    throw new Error('a document has no apiVersion, kind or name');
  } catch (error) {
    // The parser's own message quotes the file, which may be a Secret.
    const line = error instanceof YAMLException && error.mark ? error.mark.line + 1 : undefined;
    throw new Failure(
      `The base's ${path} is not as Berth wrote it: ${line ? `line ${line} is not valid` : messageOf(error)}.`,
      'Restore the file, or compare with another base. `berth synth` rewrites the output on disk.',
    );
  }
}

function isKubeObject(document: unknown): document is KubeObject {
  return [['apiVersion'], ['kind'], ['metadata', 'name']].every(
    (path) => typeof getIn(document, path) === 'string',
  );
}

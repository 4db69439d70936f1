import { structuredPatch } from 'diff';
import { count } from '../diagnostics/words';
import { secretHider } from '../kubernetes/updates/secrets';
import { emitYaml } from '../values/yaml/emit';
import type { ObjectDiff } from './cluster-diff';

const CONTEXT_LINES = 2;
/** Finding the shortest diff takes time in the square of its length; past this, the whole object is shown. */
const MOST_EDITS = 1000;
/** Once a report's YAML diffs are this long together, nobody reads them, and they would take most of the memory. */
const REPORT_CHARACTERS = 5_000_000;
const SHORTENED_CHARACTERS = 4000;

/** A unified diff of one object, with its kind and name in place of line numbers, and secret values hidden. */
export function yamlDiff({ object, before, after }: ObjectDiff): string {
  const hide = secretHider();
  const [earlier = '', later = ''] = [before, after].map((version) => version && emitYaml(hide(version)));
  const heading = `@@ ${object.kind} ${object.metadata.name.replaceAll('\n', '\\n')} @@`;
  return hunksOf(earlier, later)
    .map((lines) => `${heading}\n${lines.join('\n')}`)
    .join('\n');
}

/** Makes a function that passes one report's YAML diffs on whole while there is room, and then only their starts. */
export function yamlDiffShortener(): (diff: string) => string {
  let room = REPORT_CHARACTERS;
  return (diff) => {
    if (diff.length <= SHORTENED_CHARACTERS || (room -= diff.length) >= 0) return diff;
    const end = diff.lastIndexOf('\n', SHORTENED_CHARACTERS);
    const leftOut = count(diff.slice(end + 1).split('\n').length, 'more line');
    // Joining copies the start, which as a slice would keep the whole diff in memory.
    return [diff.slice(0, end), `@@ ${leftOut} left out, since the report is very large @@`].join('\n');
  };
}

function hunksOf(earlier: string, later: string): string[][] {
  const [old, fresh] = [linesOf(earlier), linesOf(later)];
  const isSmall = old.length + fresh.length <= MOST_EDITS;
  const patch =
    earlier && later && (isSmall || fewestEdits(old, fresh) <= MOST_EDITS)
      ? structuredPatch('', '', earlier, later, '', '', { context: CONTEXT_LINES, maxEditLength: MOST_EDITS })
      : undefined;
  return (
    patch?.hunks.map(({ lines }) => lines) ?? [
      [...old.map((line) => `-${line}`), ...fresh.map((line) => `+${line}`)],
    ]
  );
}

/** Each line that the other side lacks is an edit, which shows at little cost that the search would give up. */
function fewestEdits(old: readonly string[], fresh: readonly string[]): number {
  const lacking = (lines: readonly string[], others: ReadonlySet<string>): number =>
    lines.filter((line) => !others.has(line)).length;
  return lacking(old, new Set(fresh)) + lacking(fresh, new Set(old));
}

function linesOf(text: string): string[] {
  return text === '' ? [] : text.replace(/\n$/, '').split('\n');
}

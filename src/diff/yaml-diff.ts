import { structuredPatch } from 'diff';
import { emitYaml } from '../values/yaml/emit';
import type { ObjectDiff } from './cluster-diff';
import { secretHider } from '../kubernetes/updates/secrets';

const CONTEXT_LINES = 2;
/** Finding the shortest diff takes time in the square of its length; past this, the whole object is shown. */
const MOST_EDITS = 1000;

/** A unified diff of one object, with its kind and name in place of line numbers, and secret values hidden. */
export function yamlDiff({ object, before, after }: ObjectDiff): string {
  const hide = secretHider();
  const [earlier = '', later = ''] = [before, after].map((version) => version && emitYaml(hide(version)));
  const patch =
    before && after
      ? structuredPatch('', '', earlier, later, '', '', { context: CONTEXT_LINES, maxEditLength: MOST_EDITS })
      : undefined;
  const hunks = patch?.hunks.map((hunk) => hunk.lines) ?? [[...marked('-', earlier), ...marked('+', later)]];
  const heading = `@@ ${object.kind} ${object.metadata.name.replaceAll('\n', '\\n')} @@`;
  return hunks.map((lines) => `${heading}\n${lines.join('\n')}`).join('\n');
}

function marked(sign: string, text: string): string[] {
  return text === ''
    ? []
    : text
        .replace(/\n$/, '')
        .split('\n')
        .map((line) => sign + line);
}

import type { YAMLException } from 'js-yaml';
import type { Fault } from './fault';
import { formatCount, LIMITS } from './limits';
import { Lines } from './lines';

/** Characters that look like a space, or like nothing, and that YAML takes for letters. */
const ODD_SPACES = '[\\u00a0\\u2000-\\u200b\\u202f\\u205f\\u2060\\u3000\\ufeff]';
export const ODD_SPACE = new RegExp(ODD_SPACES);
const ODD_SPACE_AS_SYNTAX = new RegExp(`${ODD_SPACES}(?:(?<=(?:^ *-?|: ?).)|(?=#|\\r?$))`, 'm');

const CONFLICT_MARKER = /^(?:<{7}|={7}|>{7})(?= |\r?$)/m;
const HELM_ACTION = /\{\{-? *(?:\.[A-Z]|(?:if|range|with|end|include|define|template|toYaml)\b|\/\*)/;

/** Parsers report where they gave up. This looks for what the writer did. */
export function explainSyntaxError(text: string, error: YAMLException): Fault {
  const offset = Math.min(error.mark?.position ?? 0, text.length);
  if (error.reason.startsWith('nesting exceeded')) return tooDeep(offset);
  const conflict = text.search(CONFLICT_MARKER);
  if (conflict >= 0) {
    const message = 'This file has Git conflict markers.';
    return syntax(conflict, 7, message, 'Finish the merge: keep one side, and delete the marker lines.');
  }
  const { column, lineText = '' } = new Lines(text).spanOf(offset);
  const lineStart = offset - column + 1;
  // A line that lost its colon is noticed on the next one.
  const nearStart = text.lastIndexOf('\n', lineStart - 2) + 1;
  const near = text.slice(nearStart, lineStart + lineText.length);
  const action = near.search(HELM_ACTION);
  if (action >= 0) return template(nearStart + action);
  const tab = /^[ -]*\t/.exec(lineText);
  if (tab) {
    const message = 'This line is indented with a tab, which YAML does not allow.';
    return syntax(lineStart + tab[0].length - 1, 1, message, 'Indent with spaces.');
  }
  return (
    misplacedSpace(near, nearStart) ?? byLine(lineText, lineStart, offset) ?? byReason(error.reason, offset)
  );
}

/** An odd space in `text` (which starts at `start`) where the writer must have meant a real one. */
export function misplacedSpace(text: string, start: number): Fault | undefined {
  const index = text.search(ODD_SPACE_AS_SYNTAX);
  if (index < 0) return undefined;
  const code = text.charCodeAt(index).toString(16).toUpperCase().padStart(4, '0');
  const name = code === '00A0' || code === '202F' ? 'a non-breaking space' : 'an invisible character';
  return syntax(
    start + index,
    1,
    `This line has ${name} (U+${code}), which YAML does not take for a space.`,
    'Retype it as a plain space, or delete it. If it is part of the value, put the value in quotes.',
  );
}

/** In braces, `cpu: 0,5` is a key `cpu` and a key `5` with no value. `keyStart` is where that second key starts. */
export function decimalComma(text: string, keyStart: number): Fault | undefined {
  const whole = /(?<=: +)\d+(?=,$)/.exec(text.slice(Math.max(0, keyStart - 24), keyStart))?.[0];
  const fraction = /^\d+[a-zA-Z%]*(?= *[,}])/.exec(text.slice(keyStart, keyStart + 24))?.[0];
  if (whole === undefined || fraction === undefined) return undefined;
  return syntax(
    keyStart - 1 - whole.length,
    whole.length + 1 + fraction.length,
    `Inside braces, the comma in "${whole},${fraction}" ends the value.`,
    `For a decimal, write ${whole}.${fraction}. If it is text, put it in quotes.`,
  );
}

export function template(offset: number): Fault {
  return syntax(
    offset,
    2,
    'This looks like a Helm template: "{{" is not YAML.',
    'Render the chart and import the result: helm template CHART | berth import manifests -\n' +
      'If the braces are part of a value, put the value in quotes.',
  );
}

export function tooDeep(offset: number): Fault {
  return {
    code: 'limit-exceeded',
    offset,
    message: `Nesting is deeper than the limit of ${LIMITS.nesting} levels.`,
    hint: 'Flatten the value. Deep data for an application can go in a file under config/files/.',
  };
}

export function tooManyAliases(offset: number): Fault {
  const { aliasValues, aliasValuesPerValue } = LIMITS;
  return {
    code: 'limit-exceeded',
    offset,
    message: `Aliases expand this file past the limit of ${formatCount(aliasValues)} values, plus ${aliasValuesPerValue} for each value written.`,
    hint: "Look for aliases of values that are full of aliases. Shared settings can go in a cluster's defaults.",
  };
}

export function syntax(offset: number, width: number, message: string, hint: string): Fault {
  return { code: 'syntax', offset, width, message, hint };
}

function byLine(line: string, lineStart: number, offset: number): Fault | undefined {
  const reserved = /^\s*(?:- +|[\w./-]+: +)+([@`%])/.exec(line.slice(0, 200));
  if (reserved) {
    const message = `A value without quotes cannot start with "${reserved[1]}".`;
    return syntax(lineStart + reserved[0].length - 1, 1, message, 'Put the value in quotes.');
  }
  const before = line.slice(0, offset - lineStart);
  if (line.charAt(before.length) === ':' && /: +[^\s"'[{]/.test(before)) {
    const message = 'A value without quotes cannot hold ": " or end in ":".';
    return syntax(
      offset,
      1,
      message,
      'Put the value in quotes, or start the second key on a line of its own.',
    );
  }
  return undefined;
}

const INDENT_HINT = 'Line it up with its neighbours, and check that each key above has a colon and a space.';

const HINTS: readonly (readonly [reason: RegExp, hint: string])[] = [
  [
    /escape|hexadecimal/,
    'Inside double quotes a backslash starts an escape. Double it, or use single quotes.',
  ],
  [/quoted scalar/, 'Close the quote, which may have been opened on an earlier line.'],
  [/flow collection/, 'Check the commas and closing brackets here and on the lines above.'],
  [/deficient/, 'Close the quote or bracket that is open above, or indent this line further than its key.'],
  [/non-printable|null byte/, 'Delete the control character, or write it as an escape inside double quotes.'],
  [/alias|anchor|tag /, 'If the value starts with "*", "&" or "!", put it in quotes.'],
  [
    /whitespace character is expected|expected ':'|multiline key/,
    'Write each entry as "key: value", with a space.',
  ],
];

function byReason(reason: string, offset: number): Fault {
  const hint = HINTS.find(([pattern]) => pattern.test(reason))?.[1] ?? INDENT_HINT;
  return syntax(offset, 1, `This is not valid YAML: ${reason}.`, hint);
}

/** Finds secrets inside a text: a mounted file, a command line, a connection string, or YAML that does not parse. */
import {
  confidenceByName,
  EXPRESSION,
  isHarmless,
  isStandIn,
  type Confidence,
  type SecretRange,
} from './confidence';
import { redisPasswordsIn } from './in-redis-rules';
import { byClient, CLIENT_HINT } from './in-commands';
import { HINT, namingOf, type Naming } from './names';

const SHAPE_HINT =
  /@|-----|LS0tLS1|gh[pousr]_|github_pat_|glpat-|xox|[rs]k_live_|hooks\.slack|eyJ|Bearer |-u |--user|(?:PASSWORD|[Pp]assword|BY|by)[\s=]+'|IDENTIFIED|identified|PASSWORD FOR|password for|setuser|SETUSER|\buser \S+ .{0,40}?(?:\bo(?:n|ff) |reset|>)|" "/;
/** Nearly no text matches this, and so needs no further search. */
const ANY_HINT = new RegExp(`${HINT.source}|${SHAPE_HINT.source}|${CLIENT_HINT.source}`, 'i');
const PRIVATE_KEY =
  /-----BEGIN [A-Z ]{0,20}PRIVATE KEY[A-Z ]{0,6}-----([^]*?)(?:-----END [A-Z ]{0,40}-----|$)/g;
const KEY_BODY = /^(?:\s|\\[rn])*(?:Proc-Type|Version|[A-Za-z\d+/]{6})/;
/** "-----BEGIN" in base64, as a kubeconfig holds its key. */
const ENCODED_PEM = /LS0tLS1CRUdJTi[A-Za-z\d+/]+=*/g;

/** What leads up to a password in SQL. Only a whole statement's start is sure enough to be on an earlier line. */
const SQL_LEADS = {
  sure: /\b(?:(?:USER|ROLE) [^;\n]{1,200}?|(?:(?:CREATE|ALTER)\s+(?:USER|ROLE|LOGIN)|GRANT)\s[^;]{1,200}?)/,
  any: /\b(?:USER|ROLE|LOGIN|GRANT)\s[^;]{1,200}?/,
};

function inSql(lead: keyof typeof SQL_LEADS, value: RegExp): RegExp {
  const keyword = /\b(?:PASSWORD|IDENTIFIED\s+(?:WITH '?\w+'?\s+)?BY)[\s=]+/;
  return new RegExp(SQL_LEADS[lead].source + keyword.source + value.source, 'dgi');
}

/** Credentials that can be recognised by their form or their context. The capture group is the secret. */
const SHAPES: readonly (readonly [RegExp, Confidence])[] = [
  // A password may hold "/" or "@", so it runs to the last "@". Digits and then a path are a port.
  [/:\/\/[^\s/:@"'\\]{0,256}:(?!\d+[/,?;]|\$[({]\w+[)}]\/)((?:(?!:\/\/)[^\s"\\]){1,256})@/dg, 'likely'],
  [/:\/\/([\w-]{20,256})@/dg, 'possible'],
  [/\bjdbc:oracle:\w+:[\w.-]{1,80}\/"?([^\s@"']{1,256})"?@/dg, 'likely'],
  // What a script joins into a statement lies between two quotes too, and starts with a space or a sign.
  [inSql('sure', /'(?![\s"'`]|#\{|\$\$)((?:[^'\n]|''){1,256})'/), 'likely'],
  [inSql('any', /'((?:[^'\n]|''){1,256})'/), 'possible'],
  [/\bIDENTIFIED\s+(?:WITH '?\w+'?\s+)?BY\s+'((?:[^'\n]|''){1,256})'/dgi, 'possible'],
  [/\bSET PASSWORD FOR \S{1,200} ?= ?(?:PASSWORD\()?'((?:[^'\n]|''){1,256})'/dgi, 'possible'],
  // Inside the text of an EXECUTE, each quote is doubled.
  [/\bPASSWORD ''([^'\n]{1,256})''/dgi, 'possible'],
  [/\bIDENTIFIED BY "?([^\s;"']{1,256})/dg, 'possible'],
  // PgBouncer's.
  [/^"[\w.@-]{1,80}" "([^"\n]{1,256})"(?: "")?\r?$/dgm, 'possible'],
  [/(?<![^\s"'=])[\w.-]{1,80}:(?!\/\/)([^\s"]{1,256})@(?:tcp|unix)\(/dg, 'likely'],
  [/(?<!\S)(?:-u|--user) ["']?[\w.@-]{1,80}:(?!\d+\b)([^\s"']{1,256})/dg, 'possible'],
  [/\bBearer ([\w.~+/=-]{8,})/dg, 'possible'],
  [/\b((?:gh[pousr]_|github_pat_|glpat-|xox[abprs]-|[rs]k_live_)[\w-]{20,})/dg, 'likely'],
  [/hooks\.slack\.com\/services\/(T\w+\/B\w+\/\w{20,})/dg, 'likely'],
  [/(?<![\w-])(eyJ[\w-]{8,}\.eyJ[\w-]{8,}\.[\w-]{8,})/dg, 'possible'],
];

/** A name and the separator before its value: `NAME=`, `name: `, `"name":`, `<name>`, `"--flag", ` or a space. */
const SETTING =
  /(?<![\w.-])([\w.-]{1,80})(\\?["']?\]?[ \t]{0,40}=>?|\\?["'][ \t]?:|:(?=[\s\w]|$)|>|["']?,|[ \t])[ \t]*/g;
/** After the name of an entry of `env` or of a property in XML, or the path of a JSON patch. */
const VALUE_OF_PAIR =
  /["']?(?:\r?\n +\w.{0,200}){0,3}?(?:,?\s{1,200}|,)["']?value["']?:[ \t]*|<\/name>\s{0,200}<value>|" value=/y;
const PAIR_NAME =
  /\b(?:(?:name|key)(?:["']?:[ \t]*["']?|>|=")|path["']?:[ \t]*["']?\/(?:[\w.~/-]{0,200}\/)?)([\w.-]{1,80})/g;
/** The start of an entry of `env` whose value is written before its name. */
const VALUE_THEN_NAME =
  /(?:- |\{\s{0,40})["']?value["']?: *(?=(?:"[^"\n]{1,300}"|[^{}\n]{1,300}?)(?:,\s{0,40}|\r?\n {1,40})["']?name["']?: *["']?([A-Z][A-Z\d]{0,80}|\w{1,40}_\w{1,40})(?:["']| *(?:[},#\r\n]|$)))/g;
const QUOTED = /"((?:[^"\\\n]|\\.)*)"(?=[\s,;)\]}/>]|$)|'((?:[^'\n]|'')*)'(?=[\s,;)\]}/>]|$)/y;
const COMMENT = /^\s*(#|\/\/|;|--\s|<!--)/;
/** A script takes the value from a command, or it is hidden already. */
const NO_LITERAL = /^"?(\$\(|`)|^["']?\(hidden/;
const LONGEST_LEAD = 200;

/** The ranges are in order, and do not overlap. */
export function secretsInText(text: string): SecretRange[] {
  if (!ANY_HINT.test(text)) return [];
  const found = [...byShape(text), ...bySetting(text), ...inScript(text)].sort((a, b) => a.start - b.start);
  const merged: SecretRange[] = [];
  for (const range of found) {
    const last = merged.at(-1);
    if (!last || range.start >= last.end) merged.push(range);
    else {
      const [end, confidence] = [Math.max(last.end, range.end), highest([last, range])];
      merged[merged.length - 1] = { start: last.start, end, confidence };
    }
  }
  return merged;
}

export function highest(secrets: readonly { readonly confidence: Confidence }[]): Confidence {
  const has = (level: Confidence): boolean => secrets.some(({ confidence }) => confidence === level);
  return has('certain') ? 'certain' : has('likely') ? 'likely' : 'possible';
}

/** Finds only secrets that cannot be mistaken for ordinary words, so it can be used on a message too. */
export function byShape(text: string): SecretRange[] {
  if (!SHAPE_HINT.test(text)) return [];
  const found: SecretRange[] = [];
  for (const { 0: block, 1: body = '', index: start } of text.matchAll(PRIVATE_KEY)) {
    found.push({
      start,
      end: start + block.length,
      confidence: KEY_BODY.test(body) ? 'certain' : 'possible',
    });
  }
  for (const { 0: encoded, index: start } of text.matchAll(ENCODED_PEM)) {
    if (Buffer.from(encoded, 'base64').includes('PRIVATE KEY-----'))
      found.push({ start, end: start + encoded.length, confidence: 'certain' });
  }
  const add = (start: number, value: string, confidence: Confidence): void => {
    if (isHarmless(value)) return;
    const end = start + value.length;
    const isExample =
      isStandIn(value) || opensExpression(text, { start, end }) || COMMENT.test(leadOf(text, start));
    found.push({ start, end, confidence: isExample ? 'possible' : confidence });
  };
  for (const [pattern, confidence] of SHAPES)
    for (const { 1: value = '', indices } of text.matchAll(pattern))
      add(indices?.[1]?.[0] ?? 0, value, confidence);
  // A word with no digit is often one that a script replaces.
  for (const [start, value] of redisPasswordsIn(text))
    add(start, value, /^[^`]*\d/.test(value) ? 'likely' : 'possible');
  return found;
}

function inScript(text: string): SecretRange[] {
  return byClient(text).map((range) =>
    COMMENT.test(leadOf(text, range.start)) ? { ...range, confidence: 'possible' } : range,
  );
}

/** A value that ends at a space may be the start of an expression, as in `password={{ .password }}`. */
function opensExpression(text: string, { start, end }: Extent): boolean {
  const index = text.slice(start, end + LONGEST_LEAD).search(EXPRESSION);
  return index >= 0 && start + index < end;
}

function bySetting(text: string): SecretRange[] {
  if (!HINT.test(text)) return [];
  const found: SecretRange[] = [];
  /** Gives the end of the value, or `at` if there is none. */
  const add = (naming: Naming, at: number, value: Extent | undefined): number => {
    const written = value ? text.slice(value.start, value.end) : '';
    const confidence = confidenceByName(naming, written);
    if (!value || !confidence) return at;
    const isDoubtful =
      value.isGuess ||
      /^["'\\]/.test(written) ||
      COMMENT.test(leadOf(text, at)) ||
      opensExpression(text, value);
    found.push({ start: value.start, end: value.end, confidence: isDoubtful ? 'possible' : confidence });
    return value.end;
  };

  const hasSecretObject = /\bkind["']?: *["']?Secret\b/.test(text);
  const settings = new RegExp(SETTING);
  for (let match = settings.exec(text); match; match = settings.exec(text)) {
    const { 1: name = '', 2: separator = '', index } = match;
    const isData = hasSecretObject && (name === 'data' || name === 'stringData') && separator.endsWith(':');
    const naming = isData ? 'password' : namingOf(name);
    if (!naming) continue;
    const at = settings.lastIndex;
    const setting = { lead: leadOf(text, index), name, separator };
    settings.lastIndex = add(naming, at, isData ? mapAt(text, at, setting.lead) : valueOf(setting, text, at));
  }

  let done = 0;
  for (const { 0: whole, 1: name = '', index } of text.matchAll(PAIR_NAME)) {
    const naming = namingOf(name);
    VALUE_OF_PAIR.lastIndex = index + whole.length;
    const separator = naming && index >= done && VALUE_OF_PAIR.exec(text)?.[0];
    if (!naming || !separator) continue;
    const at = VALUE_OF_PAIR.lastIndex;
    const lead = separator.endsWith('>') ? '<' : leadOf(text, text.lastIndexOf('value', at));
    done = add(naming, at, valueOf({ lead, name, separator: separator.trimEnd().slice(-1) }, text, at));
  }
  for (const { 0: start, 1: name = '', index } of text.matchAll(VALUE_THEN_NAME)) {
    const [naming, at] = [namingOf(name), index + start.length];
    if (naming) add(naming, at, valueOf({ lead: start.charAt(0), name, separator: ':' }, text, at));
  }
  return found;
}

interface Extent {
  readonly start: number;
  readonly end: number;
  /** The text may as well be a sentence or a program. */
  readonly isGuess?: boolean;
}

interface Setting {
  /** What stands before the name on its line. */
  readonly lead: string;
  readonly name: string;
  readonly separator: string;
}

function valueOf({ lead, name, separator }: Setting, text: string, at: number): Extent | undefined {
  if (NO_LITERAL.test(text.slice(at, at + 10))) return undefined;
  const until = (stop: RegExp): Extent => ({ start: at, end: indexFrom(text, at, stop) });
  const startsLine = /^[\s#;/+-]*(export )?["']?$/.test(lead);
  if (separator === '>') {
    const content = until(/<(?!!)/g);
    return lead.endsWith('<') && text.startsWith('</', content.end) ? content : undefined;
  }
  if (/[,\s]$/.test(separator)) {
    if (name.startsWith('-')) {
      const word = text[at] === '-' ? undefined : (quotedAt(text, at) ?? until(/[\s\]]|,\s/g));
      return word && { ...word, isGuess: namingOf(name) !== 'password' };
    }
    // As in PHP's define('NAME', 'value').
    if (/\bdefine\(\s*["']$/.test(lead)) return quotedAt(text, at);
    // As in redis.conf and .netrc. A sentence has more words after it.
    const word = quotedAt(text, at) ?? until(/\s/g);
    const isSetting = separator.trim() === '' && (startsLine || /\blogin \S+ $/.test(lead));
    const endsLine = /^["']?;?[ \t]*(\r?\n|#|$)/.test(text.slice(word.end, word.end + 40));
    return isSetting && endsLine ? word : undefined;
  }

  // With no space after the colon it may as well be an image and its tag.
  const isTight = separator === ':' && /\w/.test(text.charAt(at)) && text[at - 1] === ':';
  if (isTight && !(namingOf(name) === 'password' && (startsLine || name === name.toUpperCase())))
    return undefined;

  const quoted = quotedAt(text, at);
  if (quoted) return quoted;
  const isYaml = separator.endsWith(':');
  const start = text.slice(at, at + 40);
  if (isYaml && /^([|>][-+\d]*)?[ \t]*(\r?\n|$)/.test(start)) {
    const block = mapAt(text, at, lead);
    const first = text.slice(block.start, indexFrom(text, block.start, /\n/g));
    // A map under the name is not its value, and the search goes on inside it.
    return /^[|>]/.test(start) || !/:(\s|$)/.test(first) ? block : undefined;
  }
  if (/^(\{(?!\{)|\[\s*[{\]]|=)/.test(start)) return undefined;
  if (start.startsWith('[')) return { ...until(/(?<=\])/g), isGuess: true };
  if (startsLine) return until(/\r?\n/g);
  if (/[?&]$/.test(lead)) return until(/[&\s"']/g);
  if (/; ?$/.test(lead)) return until(/[;\r\n"]/g);
  if (!isYaml) return { ...until(/\s/g), isGuess: /\s/.test(separator) || text[at - 1] === ' ' };
  return { ...until(/[{,]\s*["']?$/.test(lead) ? /, |,"|[}\r\n]/g : /\r?\n/g), isGuess: true };
}

function quotedAt(text: string, at: number): Extent | undefined {
  QUOTED.lastIndex = at;
  return QUOTED.test(text) ? { start: at + 1, end: QUOTED.lastIndex - 1 } : undefined;
}

/** The rest of a YAML entry: its braces, or the lines below that are indented further or are items of its list. */
function mapAt(text: string, at: number, lead: string): Extent {
  if (text[at] === '{')
    return { start: at, end: indexFrom(text, at, /(?<=\})(?=[,}\]]|\s*$)/gm), isGuess: true };
  const indent = lead.length;
  const end = indexFrom(text, at, new RegExp(`\\r?\\n(?! {${indent}}(?: |\\t|- )|[ \\t]*\\r?\\n|\\t)`, 'g'));
  const header = /^([|>][-+\d]*)?\s*(- )?/.exec(text.slice(at, Math.min(end, at + LONGEST_LEAD)));
  return { start: at + (header?.[0].length ?? 0), end, isGuess: header?.[1] === undefined };
}

function indexFrom(text: string, at: number, stop: RegExp): number {
  stop.lastIndex = at;
  return stop.exec(text)?.index ?? text.length;
}

function leadOf(text: string, index: number): string {
  const before = text.slice(Math.max(0, index - LONGEST_LEAD), index);
  return before.slice(before.lastIndexOf('\n') + 1);
}

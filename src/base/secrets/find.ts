/** Decides what is a secret. The checks report what this finds, and all of Berth's output hides it. */
import type { Path } from '../diagnostics/location';
import { getIn, isObject, type JsonObject, parseJson } from '../values/json';
import { memoize } from '../values/memo';
import { asText } from '../values/raw';
import {
  confidenceByName,
  isMask,
  isStandIn,
  looksGenerated,
  type Confidence,
  type SecretRange,
} from './confidence';
import { byClientInList } from './in-commands';
import { highest, secretsInText } from './in-text';
import { namingOf } from './names';

/** A text or number that is a secret, or has secrets in it. */
export interface Secret {
  readonly path: Path;
  /** The variable, key or flag that holds it. */
  readonly name: string;
  readonly text: string;
  /** The parts of `text` that are secret. */
  readonly ranges: readonly SecretRange[];
  /** The highest confidence among its parts. */
  readonly confidence: Confidence;
  /** It is a variable's value, so any text may hold it. */
  readonly isVariable?: boolean;
}

const LABELS = /^(labels|podLabels|matchLabels|nodeSelector|selector)$/;
const LAST_APPLIED = 'kubectl.kubernetes.io/last-applied-configuration';
/** A value of a SealedSecret, which starts with the length of a key that is encrypted with RSA, and then that key. */
const SEALED = /^A[A-Za-z\d+/]{340}[A-Za-z\d+/]*=*\s*$/;
const PROGRAM = /\.(sql|py|js|rb|lua|groovy)$/;
/** Keys that people put in a Secret beside the credential. */
const BESIDE_A_CREDENTIAL =
  /(user(name)?|login|email|host|port|ur[il]|endpoint|server|address|name|namespace|database|db|type|id|region|bucket|project|version|mode|time|config|\.(crt|pub|ya?ml|json|xml|conf|ini|toml))$/i;

/**
 * The secrets in an object, a config document or any part of one, which lies under the key `name`. It looks at every
 * depth, since a custom resource may carry a whole Secret or a list of env.
 */
export function findSecrets(root: unknown, name: string = ''): Secret[] {
  const search: Search = { root, path: [], found: [] };
  visit(root, name, search);
  return search.found;
}

/** Those of `findSecrets` that are sure enough to report. */
export function findCredentials(root: unknown): Secret[] {
  return findSecrets(root).filter(({ confidence }) => confidence !== 'possible');
}

interface Search {
  readonly root: unknown;
  readonly path: (string | number)[];
  readonly found: Secret[];
}

function visit(value: unknown, name: string, search: Search): void {
  if (typeof value === 'string') visitText(value, name, search);
  else if (Array.isArray(value)) visitList(value, name, search);
  else if (isObject(value)) visitMap(value, name, search);
  else if (typeof value !== 'boolean' && cachedNamingOf(name)) {
    // A number is a secret only by its name.
    const text = asText(value);
    if (typeof text === 'string') visitText(text, name, search);
  }
}

function visitText(text: string, name: string, search: Search): void {
  if (text === '') return;
  const inside = text.length <= LONGEST_CACHED ? cachedSecretsIn(text) : secretsInText(text);
  if (inside.length === 0 && name !== LAST_APPLIED && !cachedNamingOf(name)) return;
  const isSealed = search.path.at(-2) === 'encryptedData' && SEALED.test(text);
  if (!isSealed) add(search, name, text, rangesIn(text, name, inside));
  else if (cachedNamingOf(name)) add(search, name, text, whole(text, 'possible'));
}

function visitList(list: readonly unknown[], name: string, search: Search): void {
  const { root, path } = search;
  const command = (): unknown => path.at(-1) === 'args' && getIn(root, [...path.slice(0, -1), 'command']);
  for (let index = 0; index < list.length; index++) {
    const itemName = flagFor(list[index], list[index - 1]) ?? name;
    const password = byClientInList(list, index, command);
    path.push(index);
    if (password) add(search, itemName, String(asText(list[index])), [password]);
    else visit(list[index], itemName, search);
    path.pop();
  }
}

function visitMap(map: JsonObject, name: string, search: Search): void {
  const { kind } = map;
  // A schema's descriptions and examples are full of passwords that open nothing.
  if (kind === 'CustomResourceDefinition') return;
  const role = roleOf(name);
  for (const key in map) {
    search.path.push(key);
    if (kind === 'Secret' && isData(key, map)) visitData(map[key], key, map, search);
    else visit(map[key], nameOf(key, map, name, role), search);
    search.path.pop();
  }
}

/** In a whole Secret, any other map is most likely a misspelt `data` or `stringData`. */
function isData(key: string, secret: JsonObject): boolean {
  if (key === 'data' || key === 'stringData') return true;
  return secret.metadata !== undefined && isObject(secret[key]) && key !== 'metadata' && key !== 'sops';
}

/** The keys of `labels` say nothing of their values, and those of `passwords` say whose each is. */
type Role = 'labels' | 'passwords' | 'plain';

const roleOf = memoize((mapName): Role => {
  if (LABELS.test(mapName)) return 'labels';
  return /(passwords|tokens|api_?keys)$/i.test(mapName) && namingOf(mapName) ? 'passwords' : 'plain';
});

function nameOf(key: string, map: JsonObject, mapName: string, role: Role): string {
  // In a JSON patch, the path names the value.
  if (key === 'value' && map.op && typeof map.path === 'string') return map.path.replace(/.*\//, '');
  if (key === 'value') return typeof map.name === 'string' ? map.name : mapName;
  // An ExternalSecret's `secretKey` is the name of a key.
  if ((role === 'labels' && cachedNamingOf(key)) || (key === 'secretKey' && map.remoteRef)) return '';
  return role === 'passwords' && !/name|key|ref/i.test(key) ? mapName : key;
}

/** In a command line, `--password` names the word after it. */
function flagFor(word: unknown, previous: unknown): string | undefined {
  if (typeof previous !== 'string' || previous[0] !== '-' || !/^-[\w.-]+$/.test(previous)) return undefined;
  return typeof word === 'string' && word.startsWith('--') ? undefined : previous;
}

function rangesIn(text: string, name: string, found: readonly SecretRange[]): readonly SecretRange[] {
  if (name === LAST_APPLIED) return copyHoldsSecret(text) ? whole(text, 'possible') : [];
  const inside = found.map((range): SecretRange => {
    // In a program, only what stands in quotes is a value.
    const isCode =
      range.confidence === 'likely' &&
      PROGRAM.test(name) &&
      /=\s*$/.test(text.slice(Math.max(0, range.start - 4), range.start));
    return isCode ? { ...range, confidence: 'possible' } : range;
  });
  const naming = cachedNamingOf(name);
  const confidence = naming && confidenceByName(naming, text);
  return confidence ? whole(text, highest([{ confidence }, ...inside])) : inside;
}

function copyHoldsSecret(json: string): boolean {
  const copy = parseJson(json);
  return copy === undefined ? !isMask(json) : findSecrets(copy).length > 0;
}

/** Everything in a Secret's data is hidden, however it is shaped. */
function visitData(value: unknown, key: string, secret: JsonObject, search: Search): void {
  if (isObject(value) || Array.isArray(value)) {
    for (const [step, child] of Object.entries(value)) {
      search.path.push(Array.isArray(value) ? Number(step) : step);
      visitData(child, step, secret, search);
      search.path.pop();
    }
    return;
  }
  const text = asText(value);
  if (typeof text !== 'string' || text === '' || isMask(text)) return;
  const isEncoded = search.path.at(-2) === 'data' && /^[A-Za-z\d+/\s]+=*\s*$/.test(text);
  const plain = isEncoded ? Buffer.from(text, 'base64').toString() : text;
  add(search, key, text, whole(text, confidenceInSecret(key, plain.trim(), secret)));
}

function confidenceInSecret(key: string, value: string, secret: JsonObject): Confidence {
  if (/ENC\[\w+,data:|^-----BEGIN (AGE ENCRYPTED FILE|PGP MESSAGE)/.test(value)) return 'possible';
  const isRegistryLogin = key.startsWith('.docker') && /"auth": *"[\w+/]/.test(value);
  if (isRegistryLogin || highest(secretsInText(value)) !== 'possible') return 'certain';
  if (isStandIn(value)) return 'possible';
  const naming = namingOf(key);
  if (naming === 'password' || naming === 'token' || (naming === 'qualified' && looksGenerated(value)))
    return 'certain';
  // SOPS encrypts every value, so this one was added afterwards.
  if (secret.sops) return 'likely';
  const isFileOrNumber = /^[[{]|\n|^\d{1,5}$/.test(value);
  return isFileOrNumber || BESIDE_A_CREDENTIAL.test(key) ? 'possible' : 'likely';
}

function whole(text: string, confidence: Confidence): SecretRange[] {
  return [{ start: 0, end: text.length, confidence }];
}

function add({ path, found }: Search, name: string, text: string, ranges: readonly SecretRange[]): void {
  if (ranges.length > 0) found.push({ path: [...path], name, text, ranges, confidence: highest(ranges) });
}

/** A fleet repeats the same few keys in every object. */
const cachedNamingOf = memoize((name) => namingOf(name) ?? null);

const LONGEST_CACHED = 4096;

/** A fleet repeats the same texts too, in many objects and on each cluster. */
const cachedSecretsIn = memoize(secretsInText);

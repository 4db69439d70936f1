import type { Problem } from '../../diagnostics/finding';
import type { Path } from '../../diagnostics/location';
import { quote } from '../../diagnostics/words';
import { podTemplatePath } from '../../kubernetes/kinds';
import { getIn, type Json } from '../../values/json';
import { isKind, type KubeObject } from '../../values/object';
import { mapOf, mapsOf } from '../fields';
import type { FoundText } from '../strings';
import { containersOf } from '../workloads';

const SECRET_NAME = /(passw(or)?d|passphrase|secret|token|(api|access|private|secret)_?key)$/i;
/** A switch, a path, or a reference that Kubernetes, SOPS or a vault fills in. */
const NOT_THE_SECRET = /^(|true|false|yes|no|on|off|none|[01])$|^(\.?\/|\$[({]|ENC\[|vault:|<path:|ref\+)/i;
const PASSWORD_IN_URL = /:\/\/[^\s/:@"\\]{0,256}:(?![${<])[^\s/@"\\]{1,256}@/;
const PRIVATE_KEY = /-----BEGIN [A-Z ]{0,20}PRIVATE KEY-----/;
/** Spares most keys and values the two searches. */
const SHORTEST_CREDENTIAL = 'redis://:p@h'.length;

const KEEP_OUT = 'Keep it in a Secret that is made outside Git, or by External Secrets or Sealed Secrets';

/** No message here may hold the value. */
export function secretProblems(object: KubeObject, suspects: readonly FoundText[]): Problem[] {
  if (isKind(object, '', 'Secret')) return secretDataProblems(object);
  const named = secretEnvProblems(object);
  if (suspects.length === 0) return named;
  const reported = new Set(named.map(({ path }) => path.join()));
  const embedded = suspects
    .filter(({ path, text }) => holdsCredential(text) && !reported.has(path.join()))
    .map(({ path }) => problem(path, 'This holds a password or private key', `${KEEP_OUT}.`));
  return [...named, ...embedded];
}

/** Whether an environment variable holds a secret, going by its name. */
export function looksSecret(name: string, value: string): boolean {
  return SECRET_NAME.test(name) && !NOT_THE_SECRET.test(value);
}

export function holdsCredential(text: string): boolean {
  return text.length >= SHORTEST_CREDENTIAL && (PASSWORD_IN_URL.test(text) || PRIVATE_KEY.test(text));
}

function secretDataProblems(secret: KubeObject): Problem[] {
  const isPlain = (value: Json | undefined): boolean =>
    typeof value === 'string' && /^(?!ENC\[|<path:)./s.test(value);
  const field = ['stringData', 'data'].find((name) => Object.values(mapOf(secret[name])).some(isPlain));
  if (!field) return [];
  const hint = 'Make the Secret outside Git, or commit an ExternalSecret or SealedSecret in its place.';
  return [
    {
      ...problem([field], `Secret ${quote(secret.metadata.name)} has its values written out`, hint),
      part: 'key',
    },
  ];
}

function secretEnvProblems(object: KubeObject): Problem[] {
  const templatePath = podTemplatePath(object);
  if (!templatePath) return [];
  const podSpec = mapOf(mapOf(getIn(object, templatePath)).spec);
  const problems: Problem[] = [];
  for (const { container, path: at } of containersOf({ podSpec, templatePath })) {
    mapsOf(container.env).forEach(({ name, value }, index) => {
      if (typeof name !== 'string' || typeof value !== 'string') return;
      if (!looksSecret(name, value)) return;
      const path = [...at, 'env', index, 'value'];
      problems.push(
        problem(path, `${quote(name)} looks like a secret`, `${KEEP_OUT}, and use secretKeyRef.`),
      );
    });
  }
  return problems;
}

function problem(path: Path, what: string, hint: string): Problem {
  return {
    code: 'secret-in-git',
    path,
    message: `${what}, which anyone who can read the repository will see.`,
    hint,
  };
}

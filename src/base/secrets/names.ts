/**
 * What the name of a variable, key or flag says of its value:
 * - `password`: the value is a credential, whatever it looks like.
 * - `token`: the value is a credential, unless it reads as a name or a setting. `tlsSecret: web-tls` names a Secret.
 * - `qualified`: more words follow, as in `TOKEN_FOR_CI`. The value is a credential if it looks generated.
 * - `related`: the value may be derived from a secret or be public, as for `PASSWORD_HASH` and `SITE_KEY`.
 */
export type Naming = 'password' | 'token' | 'qualified' | 'related';

/** Every name that has a `Naming` matches this, and few others do. */
export const HINT =
  /pass|pw|secret|token|credential|key|auth|dsn|salt|webhook|cookie|jks|p12|pfx|otlp|honeycomb/i;

const PASSWORD =
  'passw(or)?ds?|passphrase|(^|_|pg|require|ssh)pass|(?<=.)_pwd|(^|_)pw|(master|neo4j_|redis_|rediscli_)auth|(erlang|release|node)_cookie|api_?keys?|secret_(access_key|key_base)';
const TOKEN =
  'secret|tokens?|x_honeycomb_team|(access|account|app|auth|encryption|fernet|hmac|ingestion|licen[cs]e|master|private|secret|session|shared|signing)_?key';
const ENDS_AS_PASSWORD = new RegExp(`(${PASSWORD})$`);
const ENDS_AS_TOKEN = new RegExp(`(${TOKEN})$`);
const MENTIONS = new RegExp(`(${PASSWORD}|${TOKEN}|credentials?|authorization|basic_auth)(_|$)`);
/** OpenTelemetry's headers carry a vendor's key, under a name of the vendor's choice. */
const ENDS_AS_RELATED = /(^|_)(pwd|auth|salt|jks|p12|pfx|otlp_([a-z]+_)?headers)$/;
/** These look generated too, and open nothing. */
const NO_CREDENTIAL =
  /(^|_)(hash(e[dr])?|checksum|sha\d*|digest|salt|public|encrypted|alg(o|orithm)?|encoder|regexp?|pattern|chars(et)?|contract|revision|template|table|role|param(eter)?|encryption|(k|u|uu)?ids?|names?)(_|$)/;
const ENVIRONMENT = /_(prod|production|staging|dev|qa|uat)$/;
/** These say where a secret is or how it is used, or are nginx's word for forwarding. */
const ABOUT_A_SECRET =
  /^(existing|checksum)_|(pull|certificate|tls|ca)_secret$|^(proxy|fastcgi|uwsgi|grpc)_pass(_|$)|label_key$|_(names?|namespace|refs?|id|file|cmd|env|path|dir|url|uri|endpoint|addr|address|host|port|type|kind|mode|method|policy|class|provider|backend|store|header|prefix|issuer|audience|ttl|timeout|interval|expiry|expiration|lifetime|seconds|length|size|count|limit|enabled|user|username|version|ya?ml|json|toml|ini|conf|properties|xml|cfg|cnf|html|md|tm?pl|sh|py|js|rb|lua|sql)$/;

export function namingOf(name: string): Naming | undefined {
  if (!HINT.test(name) || name.startsWith('/')) return undefined;
  const words = name
    .replace(/(?<=[a-z])(?=[A-Z])|[^a-zA-Z0-9]+/g, '_')
    .replace(/^_|_?(?<!p1?)\d*$/g, '')
    .toLowerCase()
    .replace(ENVIRONMENT, '');
  if (ABOUT_A_SECRET.test(words)) return undefined;
  // In upper case it is a variable of Django or Flask. A chart's `secretKey` is often the name of a Secret's key.
  if (ENDS_AS_PASSWORD.test(words) || name.endsWith('SECRET_KEY')) return 'password';
  if (ENDS_AS_TOKEN.test(words)) return 'token';
  if (MENTIONS.test(words)) return NO_CREDENTIAL.test(words) ? 'related' : 'qualified';
  return ENDS_AS_RELATED.test(words) || /_KEY$|\.key$/.test(name) ? 'related' : undefined;
}

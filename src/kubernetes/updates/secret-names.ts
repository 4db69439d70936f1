/**
 * A wider net than the `secret-in-git` warning casts: a false warning fails a strict check, while a value hidden
 * for nothing is still shown to have changed.
 */
const SECRET_WORD =
  /(passw(or)?d|passphrase|secret|token|credentials?|(api|access|private|signing|encryption|license)_?key|(^|_)(pass|pwd|authorization))(_|$)/;
/** These say where a secret is, or how it is used. */
const ABOUT_A_SECRET = /_(name|ref|id|file|path|dir|url|addr|host|port|type|ttl|timeout|length|count|limit)$/;
const MAY_BE_SECRET = /pass|pwd|secret|token|credential|key|authorization/i;
/** `NAME=`, `--name=`, `name: ` or `"name":`. An image's `name:tag` is none. */
const SETTING = /(?<![\w.-])([\w.-]{1,80})(?:["']?[ \t]{0,40}=|["']:|:(?=[ \t]))[ \t]*/g;

export type Hide = (value: string) => string;

/** Whether a variable, key or flag holds a secret, going by its name. */
export function isSecretName(name: string): boolean {
  if (!MAY_BE_SECRET.test(name)) return false;
  const words = name.replace(/(?<=[a-z])(?=[A-Z])|[^a-zA-Z]+/g, '_').toLowerCase();
  return SECRET_WORD.test(words) && !ABOUT_A_SECRET.test(words);
}

/** In a config file or a command line, hides the rest of each line that sets a secret. */
export function hideSettings(text: string, hide: Hide): string {
  if (!MAY_BE_SECRET.test(text)) return text;
  return text.replace(/.+/g, (line) => {
    for (const { 0: setting, 1: name = '', index } of line.matchAll(SETTING)) {
      const end = index + setting.length;
      if (end < line.length && isSecretName(name)) return line.slice(0, end) + hide(line.slice(end));
    }
    return line;
  });
}

/** Finds the passwords in Redis' rules for a user, as in `user app on >PASSWORD ~* +@all`. */

/** Up to the user's name. The first group is set for a line of Redis' own file. */
const RULE = /(?:(^[ \t]*user)|(?:["']|--)user|(SETUSER|setuser)) \S{1,80}(?= )/gm;
const WORD = / +(["']?\\?)(\{\{[^{}\n]{0,200}\}\}|\S+)/y;
const STATE = /^(on|off|reset)(?![\w-])/i;
/** A variable or a template may stand for settings. */
const OTHER_SETTING =
  /^([~%+&#!<($-]|\{\{|clearselectors|all[a-z]+|no(pass|commands)|reset[a-z]+|(skip-)?sanitize-payload)/i;
/** A quote belongs to the password if more of it follows. */
const PASSWORD = /^>((?:[^"']|["'](?=[^"';,)\]]))+)/;
/** In a command, these are a redirection, or a value that the shell fills in. */
const OF_THE_SHELL = /^>(?:[>`]|\/[a-z]+\/|&[\d-]|["']\$)/;

/** Each password by where it starts. A rule ends at the first word that is no setting, so a sentence has none. */
export function redisPasswordsIn(text: string): Map<number, string> {
  const passwords = new Map<number, string>();
  const rules = new RegExp(RULE);
  for (let rule = rules.exec(text); rule; rule = rules.exec(text)) {
    const [, isInFile, isSetUser] = rule;
    const found: [number, string][] = [];
    let hasState = false;
    WORD.lastIndex = rules.lastIndex;
    for (let match = WORD.exec(text); match; match = WORD.exec(text)) {
      const word = match[2] ?? '';
      const password = (isInFile || !OF_THE_SHELL.test(word)) && PASSWORD.exec(word)?.[1];
      if (password) found.push([WORD.lastIndex - word.length + 1, password]);
      else if (STATE.test(word)) hasState = true;
      else if (!word.startsWith('>') && !OTHER_SETTING.test(word)) break;
      rules.lastIndex = WORD.lastIndex;
    }
    if (hasState || isSetUser) for (const [start, password] of found) passwords.set(start, password);
  }
  return passwords;
}

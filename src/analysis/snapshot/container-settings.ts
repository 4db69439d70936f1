import type { Path } from '../../base/diagnostics/location';
import { containersOf, type Container } from './typed';
import type { TypedPod } from './workload';

/** The value of one of a container's variables, or a word of its `command` or `args`. */
export interface Setting {
  readonly text: string;
  readonly path: Path;
  readonly container: Container;
  /** Set for a variable. */
  readonly variable?: string;
  /** Set for a word that follows a flag. */
  readonly flag?: string;
}

/** These settings list host names without calling them. */
export const NOT_CALLED =
  /no_?proxy|allow|white.?list|trusted|cors|csrf|origins|origin\b|referr?er|dns.?names|\bsans?\b/i;

const FLAG = /^--?[\w.-]+$/;

/** The settings of a pod's containers that pass a test, which gets each one's text and its variable or flag. */
export function settingsOf(pod: TypedPod, isWanted: (text: string, name: string) => boolean): Setting[] {
  const settings: Setting[] = [];
  for (const { container, path } of containersOf(pod)) {
    container.env?.forEach(({ name: variable = '', value: text }, index) => {
      if (text && isWanted(text, variable))
        settings.push({ text, path: [...path, 'env', index, 'value'], container, variable });
    });
    for (const field of ['command', 'args'] as const) {
      container[field]?.forEach((text, index, words) => {
        const flag = FLAG.exec(words[index - 1] ?? '')?.[0];
        if (isWanted(text, flag ?? ''))
          settings.push({ text, path: [...path, field, index], container, flag });
      });
    }
  }
  return settings;
}

import { quote } from '../../base/diagnostics/words';
import { memoize } from '../../base/values/memo';

interface CronField {
  readonly name: string;
  readonly least: number;
  readonly most: number;
  readonly words?: string;
}

const FIELDS: readonly CronField[] = [
  { name: 'minute', least: 0, most: 59 },
  { name: 'hour', least: 0, most: 23 },
  { name: 'day of the month', least: 1, most: 31 },
  { name: 'month', least: 1, most: 12, words: 'jan feb mar apr may jun jul aug sep oct nov dec' },
  { name: 'day of the week', least: 0, most: 6, words: 'sun mon tue wed thu fri sat' },
];
const SHORTHAND =
  /^@(yearly|annually|monthly|weekly|daily|midnight|hourly|every (\d+(\.\d+)?(ns|us|ms|s|m|h))+)$/;

/** A CronJob's schedule. */
export function scheduleProblem(text: string): string | undefined {
  if (SHORTHAND.test(text)) return undefined;
  if (text.includes('TZ')) return 'A schedule cannot name a time zone: set timeZone instead.';
  const parts = text.trim().split(/\s+/);
  if (parts.length !== FIELDS.length)
    return `${quote(text)} is not a schedule: write five fields, as in "0 3 * * *".`;
  const wrong = FIELDS.find(
    (field, index) => !parts[index]?.split(',').every((range) => isRange(range, field)),
  );
  return (
    wrong &&
    `${quote(text)} is not a schedule: the ${wrong.name} must be from ${wrong.least} to ${wrong.most}.`
  );
}

export function timeZoneProblem(text: string): string | undefined {
  return isTimeZone(text)
    ? undefined
    : `${quote(text)} is not a time zone: write it as Europe/Berlin or Etc/UTC.`;
}

function isRange(text: string, field: CronField): boolean {
  const [match, from, to = from, step = '1'] = /^(?:[*?]|(\w+)(?:-(\w+))?)(?:\/(\d+))?$/.exec(text) ?? [];
  if (match === undefined || Number(step) === 0) return false;
  if (from === undefined || to === undefined) return true;
  const [start, end] = [numberOf(from, field), numberOf(to, field)];
  return field.least <= start && start <= end && end <= field.most;
}

function numberOf(text: string, { least, words = '' }: CronField): number {
  return /^\d+$/.test(text) ? Number(text) : least + words.split(' ').indexOf(text.toLowerCase());
}

const isTimeZone = memoize((text): boolean => {
  // Most schedules use this one, and Intl takes long to load its zones.
  if (text === 'Etc/UTC' || text === 'UTC') return true;
  try {
    // Intl also takes offsets and any letter case, which the server does not.
    const known = new Intl.DateTimeFormat('en', { timeZone: text }).resolvedOptions().timeZone;
    return /^[A-Z]/.test(text) && (known === text || known.toLowerCase() !== text.toLowerCase());
  } catch {
    return false;
  }
});

import type { Json } from './json';
import { withTexts } from './maps';
import { findText } from './text-scan';

/** `${vars.NAME}` or `${berth.NAME}`. With a second `$` before it, it stands for that text itself. */
const PLACEHOLDER = /(\$?)\$\{((?:vars|berth)\.[\w.-]+)\}/g;

/** The variables that Berth sets for each resource on each cluster. */
export const BUILT_IN_VARIABLES: readonly string[] = ['name', 'namespace', 'cluster', 'image', 'tag'].map(
  (name) => `berth.${name}`,
);

/** The key of a worker or job. It is filled in after the other variables, once for each that takes the value. */
export const COMPONENT_VARIABLE = '${berth.component}';

const COMPONENT_PLACEHOLDER = /(\$?)\$\{berth\.component\}/g;

/** Escapes each `${berth.component}` once more, so that filling in the other variables leaves it as it is. */
export function withComponentDeferred(text: string): string {
  return text.replace(COMPONENT_PLACEHOLDER, (written) => `$${written}`);
}

/** Fills in `${berth.component}` in each text of a value. */
export function withComponent<T>(value: T, key: string): T {
  const hasVariable = (text: string): boolean => text.includes(COMPONENT_VARIABLE);
  if (findText(value as Json, COMPONENT_VARIABLE.length, hasVariable).length === 0) return value;
  return withTexts(value, (text) =>
    text.replace(COMPONENT_PLACEHOLDER, (written, escape: string) => (escape ? written.slice(1) : key)),
  );
}

/** These say what a document is and where it goes, which must be known before any cluster is. */
export const FIELDS_WITHOUT_VARIABLES: ReadonlySet<string> = new Set([
  'kind',
  'name',
  'slug',
  'namespace',
  'clusters',
  'use',
  'workload',
]);

export function variableNameProblem(name: string): string | undefined {
  return /^[\w.-]+$/.test(name)
    ? undefined
    : 'A variable\'s name has only letters, digits, "_", "-" and ".".';
}

/** True if replacing variables would change this text. */
export function hasPlaceholder(text: string): boolean {
  return text.includes('${') && text.search(PLACEHOLDER) >= 0;
}

/** The variables that a text uses, with repeats. Each is a reference, such as `vars.team` or `berth.name`. */
export function variablesIn(text: string): string[] {
  return [...text.matchAll(PLACEHOLDER)].flatMap(([, escape, name]) => (escape ? [] : [name as string]));
}

/** The name under `vars` that a reference stands for. Undefined for one of Berth's own variables. */
export function declaredName(reference: string): string | undefined {
  return reference.startsWith('vars.') ? reference.slice('vars.'.length) : undefined;
}

/** The reference, if the text is one variable and nothing else. */
export function soleVariableIn(text: string): string | undefined {
  return /^\$\{((?:vars|berth)\.[\w.-]+)\}$/.exec(text)?.[1];
}

/** A variable for which `textOf` gives nothing stays as written. So does every `vars.NAME` if `isBuiltInOnly`. */
export function withVariables(
  text: string,
  textOf: (reference: string) => string | undefined,
  isBuiltInOnly: boolean = false,
): string {
  return text.replace(PLACEHOLDER, (written, escape: string, reference: string) => {
    if (isBuiltInOnly && declaredName(reference) !== undefined) return written;
    return escape ? written.slice(1) : (textOf(reference) ?? written);
  });
}

/** Escapes every variable in a value, so that replacing variables gives the value back unchanged. */
export function withVariablesEscaped<T>(value: T): T {
  return withTexts(value, (text) => text.replace(PLACEHOLDER, (written) => `$${written}`));
}

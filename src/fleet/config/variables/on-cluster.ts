import type { Finding } from '../../../base/diagnostics/finding';
import { below } from '../../../base/diagnostics/location';
import { LIMITS } from '../../../base/source/limits';
import { getIn, isObject } from '../../../base/values/json';
import { memoize } from '../../../base/values/memo';
import { oncePer } from '../../../base/values/once';
import { declaredName, soleVariableIn } from '../../../base/values/variables';
import { readDocument, type Located, type Reading, type Template } from '../documents/documents';
import { overrideApplies } from '../documents/targets';
import { isShared } from '../layers/layer';
import { atVariable, placeholderFinder, tooLarge, withoutSecretValues, withValuesNamed } from './findings';
import { withPlaceholdersFilled, type Placeholder } from './placeholders';
import type { Variable, VariableScope } from './scope';

export interface ReadingOnCluster<T> {
  readonly located: Located<T>;
  readonly findings: readonly Finding[];
  /** False if a variable is missing, so that `located` is not what was meant. */
  readonly isFilled: boolean;
}

/** Bounds what a long-running server remembers of earlier values of variables. */
const MOST_READINGS = 256;
const NO_FINDINGS: readonly Finding[] = [];

/** A reading that is particular to one resource is kept with that resource, and any other with its template. */
const readingsOf = oncePer<object, (template: Template) => Map<string, Reading<unknown>>>(() =>
  oncePer<Template, Map<string, Reading<unknown>>>(() => new Map()),
);

/**
 * A document with the variables filled in, and without the overrides that do not apply on the cluster. Clusters with
 * the same values share one reading, and all the work that follows from it.
 */
export function readOn<T>(document: Located<T>, scope: VariableScope): ReadingOnCluster<T> {
  const { template, location } = document;
  if (!template) return { located: document, findings: NO_FINDINGS, isFilled: true };
  const applies = (overrideKey: string): boolean => overrideApplies(overrideKey, scope.cluster.value);
  const placeholders = template.placeholders.filter(
    ({ path }) => path[0] !== 'overrides' || applies(String(path[1])),
  );
  const byReference = new Map<string, Variable | undefined>();
  let addedLength = 0;
  for (const { path, references } of placeholders) {
    for (const reference of references) {
      let variable = byReference.get(reference);
      if (!variable) byReference.set(reference, (variable = scope.get(reference, below(location, ...path))));
      addedLength += variable?.text.length ?? 0;
    }
    if (addedLength > LIMITS.fileBytes)
      return { located: document, findings: [tooLarge(below(location, ...path))], isFilled: false };
  }
  const used = [...byReference.values()];
  // With no resource at hand, a cluster's defaults are filled in as far as they can be.
  if (used.includes(undefined) && scope.subject)
    return { located: document, findings: scope.findings.splice(0), isFilled: false };

  const { overrides } = template.written;
  const applying = isObject(overrides)
    ? Object.entries(overrides).filter(([key]) => applies(key))
    : undefined;
  const values = used.map((variable) => [variable?.reference, typeof variable?.value, variable?.text]);
  const key = JSON.stringify([applying?.map(([overrideKey]) => overrideKey), values]);
  const readings = readingsOf((used.some(isParticular) && scope.subject) || template)(template);
  let reading = readings.get(key) as Reading<T> | undefined;
  if (!reading) {
    const written = applying
      ? { ...template.written, overrides: Object.fromEntries(applying) }
      : template.written;
    const valueOf = memoize((text) => scope.valueOf(text));
    const filled = withPlaceholdersFilled(written, placeholders, ({ text }) => valueOf(text));
    const { located, findings } = readDocument(template.kind, filled, location) as Reading<T>;
    const variables = new Map(used.flatMap((one) => (one ? [[one.reference, one.text] as const] : [])));
    reading = { located: located && { ...located, variables }, findings };
    if (readings.size >= MOST_READINGS) readings.clear();
    readings.set(key, reading);
  }
  const placeholderOf = placeholderFinder(placeholders);
  const findings = reading.findings
    .filter(({ location: { path } }) => !template.reported.has(JSON.stringify(path)))
    .map((finding) => blamed(finding, placeholderOf(finding), scope));
  return { located: reading.located ?? document, findings, isFilled: reading.located !== undefined };
}

function isParticular(variable: Variable | undefined): boolean {
  if (!variable || variable.reference === 'berth.cluster') return false;
  const { reference, layer, uses } = variable;
  return (
    declaredName(reference) === undefined || uses.length > 0 || (layer !== undefined && !isShared(layer))
  );
}

/** A wrong value is reported where the variable is set, if that line is the one to change. */
function blamed(found: Finding, placeholder: Placeholder | undefined, scope: VariableScope): Finding {
  if (!placeholder) return found;
  const variables = scope.variablesBehind(placeholder.references);
  const finding = withoutSecretValues(found, variables);
  const { origin, path } = finding.location;
  // The excerpt under the finding would show a Secret's value.
  if (getIn(origin.value, [...path.slice(0, path.indexOf('objects') + 2), 'kind']) === 'Secret')
    return withValuesNamed(finding, placeholder);
  const isSole = soleVariableIn(placeholder.text) !== undefined;
  const culprits = variables.filter(
    ({ layer }) => layer && (isSole || (!isShared(layer) && layer.location.origin !== origin)),
  );
  const culprit = culprits.findLast(({ layer }) => !isShared(layer)) ?? culprits[0];
  return culprit?.location && declaredName(culprit.reference) !== undefined
    ? atVariable(finding, culprit.location)
    : withValuesNamed(finding, placeholder);
}

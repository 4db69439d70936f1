import { useState } from 'preact/hooks';
import type { Diagnostic } from '../../diagnostics/finding';
import type { Overview, ResourceDocument } from '../../server/types';
import type { Json, JsonObject } from '../../values/json';
import type { Write } from '../api';
import { findingsOf } from '../fleet/rows';
import { useWrite, type PendingWrite } from '../review/use-write';
import { clustersOf } from '../ui/findings';
import type { Form } from './form';
import { diagnosticsAt, type Complaint } from './model/complaints';
import { editedValue, patchOf, withEdit, type Draft } from './model/draft';
import { FIELDS, type Field } from './model/fields';
import { same, valueAt, type Keys } from './model/json';
import { appliesTo, readField, targetClusters, type Scope } from './model/scope';

/** The resource in the form. A new one has no slug, and its document holds what it starts with. */
export interface Subject {
  readonly slug?: string;
  readonly document: ResourceDocument;
  readonly etag?: string;
  readonly override?: string;
}

/** Takes the place of a blank name or image in a dry run. A write that holds it is never saved. */
const BLANK = 'new-resource';

/** What the form can tell without asking the server. */
interface Mistake extends Complaint {
  readonly field: Field;
  readonly below?: string;
  /** Only an empty field, which is no mistake until the user tries to save. */
  readonly blank?: boolean;
}

interface FormState {
  readonly form: Form;
  readonly write: PendingWrite;
  /** The saved resource's own findings. */
  readonly findings: readonly Diagnostic[];
  readonly changed: boolean;
  readonly needsSlug: boolean;
  readonly mistakes: readonly Complaint[];
}

export function scopeOf(overview: Overview, subject: Subject, targets?: Json): Scope {
  const { document, override, slug } = subject;
  const resource = overview.resources.find((resource) => resource.slug === slug);
  const selected = resource && [
    ...resource.placements.map(({ cluster }) => cluster),
    ...findingsOf(overview, resource).flatMap(clustersOf),
  ];
  const clusters = targetClusters(targets ?? document.clusters ?? null, overview.clusters, selected ?? []);
  return {
    document,
    override,
    clusters: override === undefined ? clusters : clusters.filter((cluster) => appliesTo(override, cluster)),
  };
}

export function useForm(overview: Overview, subject: Subject, triedToSave: boolean): FormState {
  const [draft, setDraft] = useState<Draft>(new Map());
  const scope = scopeOf(overview, subject, editedValue(draft, FIELDS.clusters, null));
  const patch = patchOf(draft, scope);
  const changed = !same(patch, {});
  const isNew = subject.slug === undefined;

  function value<T>(field: Field<T>): T {
    const current = readField(field, scope).value;
    return editedValue(draft, field, current) ?? current;
  }

  const isTaken = (field: Field<string>): boolean =>
    overview.resources.some(({ slug }) => slug === value(field).trim());
  const mistakes = [...(isNew ? identityMistakes(value, isTaken) : []), ...repeatedVariables(value)];
  const checked = changed && mistakes.every(({ blank }) => blank);
  const dryRun = useWrite(checked ? writeOf(subject, patch) : undefined);
  // While a required field is blank, the dry run serves only to find errors in the others.
  const write =
    mistakes.length === 0 ? dryRun : { ...dryRun, answer: undefined, checking: false, ready: false };

  const resource = overview.resources.find(({ slug }) => slug === subject.slug);
  const findings = resource ? findingsOf(overview, resource) : [];
  const answered = dryRun.answer?.value ?? dryRun.answer?.problem;
  const diagnostics = answered?.diagnostics.filter(({ slug }) => slug !== undefined) ?? findings;

  function complaints(field: Field, ...below: Keys): Complaint[] {
    const own = mistakes.filter(
      (mistake) =>
        mistake.field === field &&
        (below.length === 0 || mistake.below === below[0]) &&
        (triedToSave || !mistake.blank),
    );
    return [...own, ...diagnosticsAt(diagnostics, [...field.keys, ...below], scope.override)];
  }

  const form: Form = {
    scope,
    value,
    complaints,
    isSettled: (field) => draft.has(field) || !readField(field, scope).differing,
    isChanged: (field) => !isNew && valueAt(patch, field.keys) !== undefined,
    set: (field, edited) => setDraft((last) => withEdit(last, scope, field, edited)),
  };
  const needsSlug = isNew && (isTaken(FIELDS.name) || draft.has(FIELDS.slug));
  return { form, write, findings, changed, needsSlug, mistakes };
}

function writeOf({ slug, document, etag, override }: Subject, patch: JsonObject): Write {
  if (slug !== undefined) return { method: 'PATCH', slug, etag, override, body: patch };
  const { name = BLANK, namespace, image = BLANK } = patch;
  return { method: 'POST', body: { kind: 'Resource', name, namespace, ...document, image, ...patch } };
}

function identityMistakes(value: Form['value'], isTaken: (field: Field<string>) => boolean): Mistake[] {
  const { name, slug, image } = FIELDS;
  const mistakes = [name, image]
    .filter((field) => value(field).trim() === '')
    .map((field): Mistake => ({
      field,
      severity: 'error',
      message: `${field.label} is required.`,
      blank: true,
    }));
  const field = value(slug).trim() === '' ? name : slug;
  if (isTaken(field)) {
    const hint = field === name ? 'Choose another name, or set a slug.' : undefined;
    mistakes.push({ field, severity: 'error', message: `"${value(field).trim()}" is taken.`, hint });
  }
  return mistakes;
}

/** A map holds a name once, so the server would never see the other row. */
function repeatedVariables(value: Form['value']): Mistake[] {
  const names = value(FIELDS.env).map(([name]) => name);
  const repeated = new Set(names.filter((name, index) => name !== '' && names.indexOf(name) !== index));
  return [...repeated].map((below) => ({
    field: FIELDS.env,
    below,
    severity: 'error',
    message: `${below} is set twice.`,
  }));
}

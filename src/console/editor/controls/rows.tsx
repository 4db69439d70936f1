import type { ComponentChildren, JSX } from 'preact';
import { useLayoutEffect, useRef } from 'preact/hooks';
import type { JsonObject } from '../../../values/json';
import { Icon } from '../../ui/icon';
import type { Form } from '../form';
import type { Field } from '../model/field';
import { FIELDS } from '../model/fields';
import { asMap, isMap, scalarOf, textOf, type Keys } from '../model/json';
import type { Row } from '../model/merge-rows';
import { FieldFrame } from './field-frame';
import { TextInput } from './text-field';

interface RowsProps {
  readonly form: Form;
  readonly field: Field<Row[]>;
  readonly noun: string;
  readonly columns: readonly string[];
  readonly children: (
    cells: JsonObject,
    update: (change: JsonObject) => void,
    index: number,
    describedBy: string,
  ) => ComponentChildren;
}

/** A list to which rows can be added, and from which they can be removed. */
function Rows({ form, field, noun, columns, children }: RowsProps): JSX.Element {
  const rows = form.value(field);
  const list = useRef<HTMLDivElement>(null);
  const focusNext = useRef('');

  useLayoutEffect(() => {
    if (focusNext.current) list.current?.querySelector<HTMLElement>(focusNext.current)?.focus();
    focusNext.current = '';
  });

  function change(next: Row[], focus = ''): void {
    focusNext.current = focus;
    form.set(field, next);
  }

  return (
    <FieldFrame form={form} field={field} group>
      {({ describedBy }) => (
        <div ref={list} class={`rows ${noun}-rows`} role="group" aria-label={field.label}>
          {rows.length > 0 && (
            <div class="row row-head" aria-hidden="true">
              {columns.map((column) => (
                <span>{column}</span>
              ))}
            </div>
          )}
          {rows.map((row, index) => (
            <div class="row">
              {children(
                row.cells,
                (cells) => change(rows.with(index, { ...row, cells: { ...row.cells, ...cells } })),
                index,
                describedBy,
              )}
              <button
                type="button"
                class="icon-button"
                title={`Remove ${noun} ${index + 1}`}
                onClick={() => change(rows.toSpliced(index, 1), '.add')}
              >
                <Icon name="close" />
              </button>
            </div>
          ))}
          <button
            type="button"
            class="link add"
            onClick={() => change([...rows, { cells: {} }], '.row:last-of-type input')}
          >
            <Icon name="plus" /> Add a {noun}
          </button>
        </div>
      )}
    </FieldFrame>
  );
}

function hasError(form: Form, field: Field, ...below: Keys): boolean {
  return form.complaints(field, ...below).some(({ severity }) => severity === 'error');
}

export function PortsField({ form }: { form: Form }): JSX.Element {
  const field = FIELDS.ports;
  const columns = ['Port', 'Name', 'Protocol', 'Service port'];
  return (
    <Rows form={form} field={field} noun="port" columns={columns}>
      {(port, update, index, describedBy) =>
        ['port', 'name', 'protocol', 'servicePort'].map((key, column) => (
          <TextInput
            label={key === 'port' ? `Port ${index + 1}` : `${columns[column]} of port ${index + 1}`}
            placeholder={key === 'protocol' ? 'TCP' : key === 'servicePort' ? textOf(port.port) : undefined}
            invalid={hasError(form, field, String(index), key)}
            describedBy={describedBy}
            value={textOf(port[key])}
            onChange={(text) => update({ [key]: text === '' ? undefined : scalarOf(text) })}
          />
        ))
      }
    </Rows>
  );
}

export function EnvField({ form }: { form: Form }): JSX.Element {
  const field = FIELDS.env;
  return (
    <Rows form={form} field={field} noun="variable" columns={['Name', 'Value']}>
      {({ name, value }, update, index, describedBy) => (
        <>
          <TextInput
            label={`Name of variable ${index + 1}`}
            invalid={hasError(form, field, textOf(name))}
            describedBy={describedBy}
            readOnly={isMap(value)}
            value={textOf(name)}
            onChange={(name) => update({ name })}
          />
          {/* An input would drop the line breaks of a value that has some. */}
          <textarea
            rows={1}
            spellcheck={false}
            aria-label={`Value of variable ${index + 1}`}
            readOnly={isMap(value)}
            value={isMap(value) ? describeSource(value) : textOf(value)}
            onInput={(event) => update({ value: event.currentTarget.value })}
          />
        </>
      )}
    </Rows>
  );
}

/** `secretKeyRef: db / password`. */
function describeSource(source: JsonObject): string {
  return Object.entries(source)
    .map(([kind, reference]) => `${kind}: ${Object.values(asMap(reference)).map(textOf).join(' / ')}`)
    .join(', ');
}

import type { JSX } from 'preact';
import type { ClusterOverview } from '../../../server/schemas';
import { Checkboxes } from '../../ui/checkboxes';
import { Segmented } from '../../ui/segmented';
import { listed } from '../../words';
import type { Form } from '../form';
import { FIELDS, onSome, type Budget } from '../model/fields';
import { isMap, textOf } from '../model/json';
import { readField } from '../model/scope';
import { componentName, fieldIn } from '../model/scope-fields';
import { FieldFrame, type HostingProps } from './field-frame';
import { TextInput } from './text-field';

export function StrategyField({ form, component }: HostingProps): JSX.Element {
  const field = fieldIn(component, FIELDS.strategy);
  const choose = (strategy: string): void => {
    form.set(field, strategy);
    if (strategy === 'Rolling') return;
    // Their controls go away, and nothing out of sight may be saved.
    form.set(fieldIn(component, FIELDS.maxSurge), undefined);
    form.set(fieldIn(component, FIELDS.maxUnavailable), undefined);
  };
  const help = form.value(field) === 'Recreate' ? 'Stops every pod before it starts new ones.' : undefined;
  return (
    <FieldFrame form={form} field={field} help={help} group>
      {(control) => (
        <Segmented
          {...control}
          label={field.label}
          segments={['Rolling', 'Recreate'].map((value) => ({ value, label: value }))}
          value={form.isSettled(field) ? form.value(field) : undefined}
          onChange={choose}
        />
      )}
    </FieldFrame>
  );
}

export function BudgetField({ form, component }: HostingProps): JSX.Element {
  const field = fieldIn(component, FIELDS.budget);
  const { mode, amount } = form.value(field);
  return (
    <FieldFrame form={form} field={field} help="Limits how many pods a node drain may evict at once." group>
      {(control) => (
        <div class="inline">
          <Segmented<Budget['mode']>
            label={field.label}
            describedBy={control.describedBy}
            segments={[
              { value: 'none', label: 'None' },
              { value: 'minAvailable', label: 'Keep at least' },
              { value: 'maxUnavailable', label: 'Evict at most' },
            ]}
            value={form.isSettled(field) ? mode : undefined}
            onChange={(mode) => form.set(field, { mode, amount: amount || '1' })}
          />
          {mode !== 'none' && (
            <label class="amount">
              <TextInput
                {...control}
                label={`Budget${component ? ` of ${componentName(component)}` : ''} in pods or percent`}
                value={amount}
                onChange={(amount) => form.set(field, { mode, amount })}
              />
              pods or percent
            </label>
          )}
        </div>
      )}
    </FieldFrame>
  );
}

export function SpreadField({ form, component }: HostingProps): JSX.Element {
  const field = fieldIn(component, FIELDS.spread);
  const value = form.value(field);
  const variables = [...readField(field, form.scope).value, ...value].flatMap(
    (entry) => /^.*\$\{.*\}/.exec(entry) ?? [],
  );
  const options = [...new Set(['zone', 'node', ...variables])];
  const mixed = options.filter((option) => value.includes(onSome(option)));
  const choose = (chosen: string[]): void =>
    form.set(
      field,
      chosen.filter((entry) => !chosen.some((other) => entry === onSome(other))),
    );
  return (
    <FieldFrame form={form} field={field} group>
      {(control) => (
        <Checkboxes
          {...control}
          label={field.label}
          options={options}
          labelOf={(option) => (variables.includes(option) ? `Across ${option}` : `Across ${option}s`)}
          chosen={value}
          mixed={mixed}
          onChange={choose}
        />
      )}
    </FieldFrame>
  );
}

export function ClustersField({ form, all }: { form: Form; all: readonly ClusterOverview[] }): JSX.Element {
  const field = FIELDS.clusters;
  const written = readField(field, form.scope).value;
  const value = form.value(field);
  const targets = form.scope.clusters.map(({ name }) => name);
  const mode = Array.isArray(value) ? 'list' : isMap(value) ? 'selector' : value === null ? undefined : 'all';
  const names = Array.isArray(value) ? value.map(textOf) : [];
  const children = all.filter(
    ({ name }) => mode === 'list' && targets.includes(name) && !names.includes(name),
  );
  const help =
    mode === 'selector'
      ? `The selector in the file picks ${listed(targets) || 'none'}.`
      : children
          .flatMap((child) =>
            child.extends ? `It also runs on ${child.name}, which extends ${child.extends}.` : [],
          )
          .join(' ');
  return (
    <FieldFrame form={form} field={field} help={help} group>
      {(control) => (
        <div class="inline">
          <Segmented
            {...control}
            label={field.label}
            segments={[
              { value: 'all', label: 'All' },
              { value: 'list', label: 'By name' },
              ...(isMap(written) ? [{ value: 'selector', label: 'By label' }] : []),
            ]}
            value={mode}
            onChange={(mode) => {
              const list = Array.isArray(written) ? written : targets;
              form.set(field, mode === 'all' ? 'all' : mode === 'list' ? list : written);
            }}
          />
          {mode === 'list' && (
            <Checkboxes
              {...control}
              label="Cluster names"
              options={[...new Set([...all.map(({ name }) => name), ...names])]}
              chosen={names}
              onChange={(chosen) => form.set(field, chosen)}
            />
          )}
        </div>
      )}
    </FieldFrame>
  );
}

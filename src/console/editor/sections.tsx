import type { ComponentChildren, JSX } from 'preact';
import type { ClusterOverview } from '../../server/types';
import { Chips } from '../ui/badge';
import { BudgetField, ClustersField, SpreadField, StrategyField } from './controls/choices';
import { PoolPicker } from './controls/pool-picker';
import { EnvField, PortsField } from './controls/rows';
import { TextField } from './controls/text-field';
import type { Form } from './form';
import { FIELDS, unshownFields } from './model/fields';
import { layerOf } from './model/scope';

interface SectionsProps {
  readonly form: Form;
  readonly clusters: readonly ClusterOverview[];
  readonly isNew: boolean;
  /** The name is taken as a slug, so the resource needs one of its own. */
  readonly needsSlug: boolean;
}

export function Sections({ form, clusters, isNew, needsSlug }: SectionsProps): JSX.Element {
  const choosesClusters =
    form.scope.override === undefined && (clusters.length > 1 || form.complaints(FIELDS.clusters).length > 0);
  const unshown = unshownFields(layerOf(form.scope));
  return (
    <>
      <Section title="Workload">
        {isNew && (
          <div class="columns">
            <TextField form={form} field={FIELDS.name} required />
            <TextField form={form} field={FIELDS.namespace} placeholder="default" />
            {needsSlug && <TextField form={form} field={FIELDS.slug} help="Tells it from its namesake." />}
          </div>
        )}
        <TextField form={form} field={FIELDS.image} placeholder="registry/name:tag" required />
        {choosesClusters && <ClustersField form={form} all={clusters} />}
      </Section>
      <Section title="Hosting">
        <PoolPicker form={form} />
        <div class="columns sizes">
          <TextField form={form} field={FIELDS.cpu} placeholder="None" />
          <TextField form={form} field={FIELDS.memory} placeholder="None" />
          <TextField form={form} field={FIELDS.cpuLimit} placeholder="None" />
          <TextField form={form} field={FIELDS.memoryLimit} placeholder="None" />
          <TextField form={form} field={FIELDS.gpuLimit} placeholder="None" />
        </div>
        <div class="columns">
          <TextField form={form} field={FIELDS.minReplicas} placeholder="1" help="0 stops it." />
          <TextField
            form={form}
            field={FIELDS.maxReplicas}
            placeholder="Same as min"
            help="Above min, it autoscales."
          />
          <TextField form={form} field={FIELDS.targetCpu} placeholder="80" help="For the autoscaler." />
        </div>
        <div class="columns">
          <StrategyField form={form} />
          {form.value(FIELDS.strategy) !== 'Recreate' && (
            <>
              <TextField form={form} field={FIELDS.maxSurge} placeholder="25%" />
              <TextField form={form} field={FIELDS.maxUnavailable} placeholder="25%" />
            </>
          )}
        </div>
        <BudgetField form={form} />
        <SpreadField form={form} />
      </Section>
      <Section title="Container">
        <PortsField form={form} />
        <EnvField form={form} />
      </Section>
      {unshown.length > 0 && (
        <p class="unshown muted">
          Also in the file, and kept as written: <Chips items={unshown} />
        </p>
      )}
    </>
  );
}

function Section({ title, children }: { title: string; children: ComponentChildren }): JSX.Element {
  return (
    <section class="card">
      <div class="card-head">
        <h2>{title}</h2>
      </div>
      <div class="card-body">{children}</div>
    </section>
  );
}

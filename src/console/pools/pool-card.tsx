import type { JSX } from 'preact';
import type { Diagnostic } from '../../diagnostics/finding';
import type { PoolTotal, PoolUsage, PoolWorkload } from '../../scheduling/pool-usage';
import type { NodePool } from '../../schemas/cluster';
import { resourceHref } from '../state/route';
import { Badge, Chips } from '../ui/badge';
import { FindingCounts, FindingList } from '../ui/findings';
import { usePaged } from '../ui/paged';
import { counted, labelTexts, requestsText, tolerationTexts } from '../words';

const RESOURCE_NAMES = new Map([
  ['cpu', 'CPU'],
  ['memory', 'Memory'],
  ['pods', 'Pods'],
]);

interface PoolCardProps {
  readonly pool: NodePool;
  /** Absent if it cannot be told. */
  readonly usage?: PoolUsage;
  readonly findings: readonly Diagnostic[];
}

export function PoolCard({ pool, usage, findings }: PoolCardProps): JSX.Element {
  const totals = usage?.totals ?? [];
  const [workloads, more] = usePaged(usage?.workloads ?? [], 6);
  const overflow = overflowOf(totals);
  return (
    <article class="card pool" aria-label={pool.name} tabIndex={-1}>
      <div class="card-head">
        <h3>{pool.displayName ?? pool.name}</h3>
        {pool.displayName !== undefined && <code class="muted">{pool.name}</code>}
        <FindingCounts findings={findings} />
        {overflow && (
          <Badge tone={overflow} icon={overflow}>
            {overflow === 'error' ? 'Over capacity' : 'Over at maximum'}
          </Badge>
        )}
        <span class="muted card-head-end">
          {usage?.maxNodes !== undefined && `up to ${counted(usage.maxNodes, 'node')}`}
        </span>
      </div>
      <div class="pool-part">
        {totals.map((total) => (
          <Meter {...total} />
        ))}
        {findings.length > 0 && <FindingList findings={findings} />}
        {!usage && <p class="muted">Usage unknown.</p>}
        {usage && totals.every(({ capacity }) => capacity === undefined) && (
          <p class="muted small">
            Set <code>nodes.allocatable</code> and <code>nodes.max</code> to see how full it is.
          </p>
        )}
      </div>
      <dl class="pool-part">
        <dt>Selector</dt>
        <dd>
          <Chips items={labelTexts(pool.nodeSelector)} none="None, so pods may run on any node" />
        </dd>
        <dt>Tolerations</dt>
        <dd>
          <Chips items={tolerationTexts(pool)} none="None" />
        </dd>
      </dl>
      <ul class="pool-part workloads">
        {workloads.map((workload) => (
          <Workload {...workload} />
        ))}
        {usage?.workloads.length === 0 && <li class="muted">Nothing runs here.</li>}
      </ul>
      {more}
    </article>
  );
}

function overflowOf(totals: readonly PoolTotal[]): 'error' | 'warning' | undefined {
  if (totals.some(({ percentAtMin = 0 }) => percentAtMin > 100)) return 'error';
  return totals.some(({ percentAtMax = 0 }) => percentAtMax > 100) ? 'warning' : undefined;
}

function range(low: string | number, high: string | number): string {
  return low === high ? `${low}` : `${low}–${high}`;
}

function inCores(quantity: string): string {
  return /^\d+m$/.test(quantity) ? String(parseInt(quantity, 10) / 1000) : quantity;
}

function Meter(total: PoolTotal): JSX.Element {
  const { resource, atMin, atMax, capacity, percentAtMin, percentAtMax } = total;
  const show = resource === 'cpu' ? inCores : String;
  const known = percentAtMin !== undefined && percentAtMax !== undefined;
  return (
    <div class={`meter ${overflowOf([total]) ?? ''}`}>
      <span>{RESOURCE_NAMES.get(resource) ?? resource}</span>
      <span class="muted">
        {range(show(atMin), show(atMax))}
        {capacity !== undefined && ` of ${show(capacity)}`}
        {resource === 'cpu' && ' cores'}
      </span>
      {known && (
        <>
          <strong>{range(percentAtMin, percentAtMax)}%</strong>
          <div class="bar">
            <i class="at-max" style={{ width: `${Math.min(percentAtMax, 100)}%` }} />
            <i class="at-min" style={{ width: `${Math.min(percentAtMin, 100)}%` }} />
          </div>
        </>
      )}
    </div>
  );
}

function Workload({ slug, kind, name, minReplicas, maxReplicas, requests }: PoolWorkload): JSX.Element {
  const isJob = kind === 'Job' || kind === 'CronJob';
  return (
    <li>
      {slug === undefined ? <span>{`${kind} ${name}`}</span> : <a href={resourceHref(slug)}>{isJob ? name : slug}</a>}
      <span class="muted">
        {isJob ? `${kind},` : `${range(minReplicas, maxReplicas)} ×`} {requestsText(requests) || 'no requests'}
      </span>
    </li>
  );
}

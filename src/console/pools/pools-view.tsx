import type { JSX } from 'preact';
import type { ClusterOverview, Overview } from '../../server/types';
import { FleetFindings } from '../fleet/fleet-findings';
import { showsCluster, type FilterProps } from '../state/filter';
import { ClusterFilter, Toolbar } from '../ui/filters';
import { isError } from '../ui/findings';
import { IncompleteNotice } from '../ui/notice';
import { Empty, PageHead } from '../ui/page';
import { usePaged } from '../ui/paged';
import { PoolCard } from './pool-card';

export function PoolsView({ overview, filter, onFilter }: FilterProps & { overview: Overview }): JSX.Element {
  const { clusters } = overview;
  const broken = overview.diagnostics.some(isError);
  const [shown, more] = usePaged(
    clusters.filter(({ name }) => showsCluster(filter, name)),
    12,
    'pools',
  );
  return (
    <>
      <PageHead
        title="Pools"
        summary="What the config requests of each node pool, against what it can hold"
      />
      {broken && <FleetFindings overview={overview} filter={filter} />}
      {clusters.some(({ nodePools }) => nodePools.length > 0) ? (
        <>
          <Toolbar view="pools">
            <ClusterFilter clusters={clusters} filter={filter} onFilter={onFilter} />
            <p class="legend muted toolbar-end">
              <i class="at-min" /> At minimum replicas <i class="at-max" /> At maximum
            </p>
          </Toolbar>
          {shown.map((cluster) => (
            <ClusterPools key={cluster.name} cluster={cluster} overview={overview} />
          ))}
          {more}
        </>
      ) : (
        !broken && (
          <Empty title="No node pools yet">
            <p>
              List them under a cluster's <code>nodePools</code>, or read them from a live cluster with{' '}
              <code>berth import nodes</code>.
            </p>
          </Empty>
        )
      )}
    </>
  );
}

function ClusterPools({ cluster, overview }: { cluster: ClusterOverview; overview: Overview }): JSX.Element {
  const { name, nodePools, usage, complete, poolFindings } = cluster;
  return (
    <section class="cluster-pools" aria-label={name}>
      <h2>{name}</h2>
      {!complete && <IncompleteNotice what="how full its pools are" />}
      {nodePools.length === 0 && <p class="muted">This cluster lists no node pools.</p>}
      <div class="pool-grid">
        {nodePools.map((pool) => (
          <PoolCard
            key={pool.name}
            pool={pool}
            usage={complete ? usage.find((used) => used.name === pool.name) : undefined}
            findings={poolFindings[pool.name]?.flatMap((index) => overview.diagnostics[index] ?? []) ?? []}
          />
        ))}
      </div>
    </section>
  );
}

import type { JSX } from 'preact';
import type { ClusterOverview, Overview } from '../../server/types';
import { showsCluster, type FilterProps } from '../state/filter';
import { ClusterFilter } from '../ui/filters';
import { Empty, PageHead } from '../ui/page';
import { usePaged } from '../ui/paged';
import { PoolCard } from './pool-card';

export function PoolsView({ overview, filter, onFilter }: FilterProps & { overview: Overview }): JSX.Element {
  const { clusters } = overview;
  const [shown, more] = usePaged(
    clusters.filter(({ name }) => showsCluster(filter, name)),
    12,
  );
  return (
    <>
      <PageHead
        title="Pools"
        summary="What the config requests of each node pool, against what it can hold"
      />
      {clusters.some(({ nodePools }) => nodePools.length > 0) ? (
        <>
          <div class="toolbar">
            <ClusterFilter clusters={clusters} filter={filter} onFilter={onFilter} />
            <p class="legend muted toolbar-end">
              <i class="at-min" /> At minimum replicas <i class="at-max" /> At maximum
            </p>
          </div>
          {shown.map((cluster) => (
            <ClusterPools key={cluster.name} {...cluster} />
          ))}
          {more}
        </>
      ) : (
        <Empty title="No node pools yet">
          <p>
            List them under a cluster's <code>nodePools</code>, or read them from a live cluster with{' '}
            <code>berth import nodes</code>.
          </p>
        </Empty>
      )}
    </>
  );
}

function ClusterPools({ name, nodePools, usage }: ClusterOverview): JSX.Element {
  return (
    <section class="cluster-pools" aria-label={name}>
      <h2>{name}</h2>
      {nodePools.length === 0 && <p class="muted">This cluster lists no node pools.</p>}
      <div class="pool-grid">
        {nodePools.map((pool) => (
          <PoolCard key={pool.name} pool={pool} usage={usage.find((used) => used.name === pool.name)} />
        ))}
      </div>
    </section>
  );
}

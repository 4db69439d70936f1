import type { JSX } from 'preact';
import { useState } from 'preact/hooks';
import type { Overview, TableRouting } from '../../server/types';
import { getRouting } from '../api';
import { searchFor, showsCluster, type FilterProps } from '../state/filter';
import { useLoaded } from '../state/loaded';
import { ClusterFilter, Search } from '../ui/filters';
import { isError } from '../ui/findings';
import { ProblemNotice } from '../ui/notice';
import { Empty, Loading, PageHead } from '../ui/page';
import { usePaged } from '../ui/paged';
import { RoutingTable } from './routing-table';

type Props = FilterProps & { readonly overview: Overview };

export function RoutingView(props: Props): JSX.Element {
  const { value: tables, problem, reload } = useLoaded(getRouting, [props.overview]);
  return (
    <>
      <PageHead title="Routing" summary="Each task goes to the first runner that fits it" />
      {problem && <ProblemNotice problem={problem} onRetry={reload} />}
      {!tables ? (
        !problem && <Loading />
      ) : tables.length > 0 ? (
        <Tables {...props} tables={tables} />
      ) : (
        <Empty title="No routing tables">
          <p>
            A document with <code>kind: RoutingTable</code> lists runners, and the tasks to share among them.
            {props.overview.diagnostics.some(isError) && ' A table with errors is listed under Fleet.'}
          </p>
        </Empty>
      )}
    </>
  );
}

function Tables({ overview, filter, onFilter, tables }: Props & { tables: TableRouting[] }): JSX.Element {
  const [search, setSearch] = useState('');
  const matches = searchFor(search);
  const found = tables
    .filter(({ cluster }) => showsCluster(filter, cluster))
    .map((table) => ({
      ...table,
      tasks: table.tasks.filter(({ name, kind, selector, runner }) =>
        matches([table.table, name, kind, selector, runner].join(' ').toLowerCase()),
      ),
    }))
    .filter(({ tasks }) => tasks.length > 0 || search === '');
  const [shown, more] = usePaged(found, 12);
  return (
    <>
      <div class="toolbar">
        <Search label="Search tasks" value={search} onChange={setSearch} />
        <ClusterFilter clusters={overview.clusters} filter={filter} onFilter={onFilter} />
      </div>
      {shown.map((table) => (
        <RoutingTable key={`${table.cluster}/${table.namespace}/${table.table}`} {...table} />
      ))}
      {more}
      {found.length === 0 && (
        <Empty title="Nothing matches">
          <p>No task fits this search on the chosen clusters.</p>
        </Empty>
      )}
    </>
  );
}

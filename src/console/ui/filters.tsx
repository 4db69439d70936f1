import type { JSX } from 'preact';
import { useLayoutEffect, useRef } from 'preact/hooks';
import type { ClusterOverview } from '../../server/types';
import type { FilterProps } from '../state/filter';
import { Icon } from './icon';
import { Segmented } from './segmented';

const MOST_SEGMENTS = 5;

export function ClusterFilter(
  props: FilterProps & { clusters: readonly ClusterOverview[] },
): JSX.Element | null {
  const { clusters, filter, onFilter } = props;
  if (clusters.length < 2) return null;
  const segments = [
    { value: '', label: 'All clusters' },
    ...clusters.map(({ name }) => ({ value: name, label: name })),
  ];
  const onChange = (cluster: string): void => onFilter({ cluster });
  if (clusters.length <= MOST_SEGMENTS) {
    return <Segmented label="Cluster" segments={segments} value={filter.cluster} onChange={onChange} />;
  }
  return (
    <select
      aria-label="Cluster"
      value={filter.cluster}
      onChange={(event) => onChange(event.currentTarget.value)}
    >
      {segments.map(({ value, label }) => (
        <option value={value}>{label}</option>
      ))}
    </select>
  );
}

interface SearchProps {
  readonly label: string;
  readonly value: string;
  readonly onChange: (value: string) => void;
}

export function Search({ label, value, onChange }: SearchProps): JSX.Element {
  const input = useRef<HTMLInputElement>(null);
  useLayoutEffect(() => {
    const focusOnSlash = (event: KeyboardEvent): void => {
      if (event.key !== '/' || event.target === input.current || event.ctrlKey || event.metaKey) return;
      event.preventDefault();
      input.current?.select();
    };
    addEventListener('keydown', focusOnSlash);
    return () => removeEventListener('keydown', focusOnSlash);
  }, []);
  return (
    <div class="search">
      <Icon name="search" />
      <input
        ref={input}
        type="search"
        aria-label={label}
        aria-keyshortcuts="/"
        placeholder={label}
        spellcheck={false}
        value={value}
        onInput={(event) => onChange(event.currentTarget.value)}
      />
      <kbd aria-hidden="true">/</kbd>
    </div>
  );
}

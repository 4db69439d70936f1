import type { JSX } from 'preact';
import { useMemo } from 'preact/hooks';
import type { Diagnostic } from '../../diagnostics/finding';
import type { Overview } from '../../server/types';
import { resourceHref } from '../state/route';
import { FindingCounts, FindingList, isError } from '../ui/findings';
import { findingsOf } from './rows';

/** Errors stop every write but a repair, so they start open. */
export function FleetFindings({ overview }: { overview: Overview }): JSX.Element | null {
  const hrefs = useMemo(() => {
    const byFinding = new Map<Diagnostic, string>();
    for (const resource of overview.resources) {
      for (const finding of findingsOf(overview, resource))
        byFinding.set(finding, resourceHref(resource.slug));
    }
    return byFinding;
  }, [overview]);
  const { diagnostics } = overview;
  if (diagnostics.length === 0) return null;

  const broken = diagnostics.some(isError);
  return (
    <details class={broken ? 'card fleet-findings broken' : 'card fleet-findings'} open={broken}>
      <summary>
        <FindingCounts findings={diagnostics} />
        {broken ? 'The config has errors. No output is written until they are fixed.' : 'The config builds.'}
      </summary>
      <FindingList findings={diagnostics} hrefOf={(finding) => hrefs.get(finding)} />
    </details>
  );
}

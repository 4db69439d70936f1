import type { ClusterDiff } from '../cluster-diff';
import { stepText } from '../remedies';
import { HAZARD_CODES, STEPS, type Hazard, type HazardCode } from '../types';
import type { Wordings } from '../wording';
import { autoscalerHandover } from './autoscaler-handover';
import { emptyVolumes, unmountedVolumes } from './empty-volumes';
import { immutableField } from './immutable-field';
import { ownerChanged } from './owner-changed';
import { pdbRemoved } from './pdb-removed';
import { poolRemoved } from './pool-removed';
import { portLost } from './port-lost';
import { recreateDowntime } from './recreate-downtime';
import { removedInUse } from './removed-in-use';
import { resourceRemoved } from './resource-removed';
import type { HazardRule } from './rule';
import { selectionChanged } from './selection-changed';
import { scaledToZero } from './scaled-to-zero';
import { trafficCut } from './traffic-cut';

type Rules = Partial<Readonly<Record<HazardCode, HazardRule>>>;

const RULES: Rules = {
  'resource-removed': (diff, wordings) => [
    ...resourceRemoved(diff, wordings),
    ...emptyVolumes(diff),
    ...unmountedVolumes(diff),
    ...selectionChanged(diff),
  ],
  'removed-in-use': removedInUse,
  'pool-removed': poolRemoved,
  'owner-changed': ownerChanged,
  'immutable-field': immutableField,
  'port-lost': portLost,
  'traffic-cut': trafficCut,
  'scaled-to-zero': scaledToZero,
  'recreate-downtime': recreateDowntime,
  'autoscaler-handover': autoscalerHandover,
  'pdb-removed': pdbRemoved,
};

/** One cluster's hazards, gravest kind first. `added` are the caller's rules, for what only its sources mean. */
export function hazardsIn(diff: ClusterDiff, wordings: Wordings, added: Rules): Hazard[] {
  return HAZARD_CODES.flatMap((code) =>
    [added[code], RULES[code]]
      .flatMap((rule) => rule?.(diff, wordings) ?? [])
      .map(({ object, message, hint }) => {
        const { namespace = null, name } = object.metadata;
        const hazard = { code, cluster: diff.cluster, namespace, name, message };
        if (typeof hint === 'string') return { ...hazard, hint };
        return { ...hazard, hint: hint.map(stepText).join('\n'), [STEPS]: hint };
      }),
  );
}

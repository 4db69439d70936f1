import type { MergedResource } from '../config/layers/layer';
import { DEFAULT_TARGET_PERCENT } from '../constructs/objects/autoscaler';
import { strategy } from '../constructs/objects/deployment';
import type { Path } from '../diagnostics/location';
import { DEFAULT_NAMESPACE } from '../schemas/common';
import { hasService } from '../schemas/derived';
import { replicaRange } from '../schemas/hosting';
import type { Json, JsonObject } from '../values/json';

/** Read from the objects themselves where they have one, so that the two cannot drift apart. */
export function builtInDefaults({ spec }: MergedResource): (readonly [Path, Json])[] {
  const { autoscaled } = replicaRange(spec.hosting);
  const rolling = strategy(spec.hosting).rollingUpdate as JsonObject | undefined;
  const defaults: (readonly [Path, Json | undefined])[] = [
    [['namespace'], DEFAULT_NAMESPACE],
    [['service'], hasService(spec) ? 'ClusterIP' : undefined],
    [['hosting', 'minReplicas'], 1],
    [['hosting', 'targetCpuUtilization'], autoscaled ? DEFAULT_TARGET_PERCENT : undefined],
    [['hosting', 'deployStrategy'], 'Rolling'],
    [['hosting', 'maxSurge'], rolling?.maxSurge],
    [['hosting', 'maxUnavailable'], rolling?.maxUnavailable],
  ];
  return defaults.flatMap(([path, value]) => (value === undefined ? [] : [[path, value] as const]));
}

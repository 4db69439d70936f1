/** Whether the NetworkPolicies let each declared path through, on both ends. */
import { oncePer } from '../../base/values/once';
import { unrendered } from '../checks/unseen';
import type { Snapshot } from '../snapshot/snapshot';
import type { SourcedObject } from '../snapshot/objects';
import type { Destination, Pods } from './ends';
import { gateOf, type Gate } from './gates';
import { guardedPathsIn, type DeclaredPath } from './paths';
import { hasPolicies, isUnreadable, NETWORK_POLICY, type Direction } from './policies';
import { allOf, MAYBE, NO, YES, type Answer } from '../../base/values/answer';

/** One end of a connection, whose pods a policy isolates. */
export interface Checkpoint {
  readonly direction: Direction;
  readonly gate: Gate;
  readonly policy: SourcedObject;
  readonly own: Pods;
  readonly peer: Pods;
  readonly destination: Destination;
  readonly passes: Answer;
  /** No policy here lets it through, but something that Berth does not read may. */
  readonly isOverridable: boolean;
}

export interface Verdict {
  readonly path: DeclaredPath;
  readonly passes: Answer;
  /** The checkpoints of the connection that comes closest to passing. */
  readonly checkpoints: readonly Checkpoint[];
}

/** Paths that meet no policy may be left out. */
export const verdictsIn = oncePer((model: Snapshot): readonly Verdict[] =>
  hasPolicies(model) ? [...guardedPathsIn(model).values()].map((path) => verdictOn(model, path)) : [],
);

export function verdictOn(model: Snapshot, path: DeclaredPath): Verdict {
  let best: Verdict | undefined;
  for (const sender of path.senders) {
    for (const destination of path.destinations) {
      const checkpoints = [
        ...checkpoint(model, 'egress', sender, destination.pods, destination),
        ...checkpoint(model, 'ingress', destination.pods, sender, destination),
      ];
      const passes = allOf(checkpoints.map((each) => each.passes));
      if (passes === YES) return { path, passes, checkpoints };
      if (!best || (passes === MAYBE && best.passes === NO)) best = { path, passes, checkpoints };
    }
  }
  return best ?? { path, passes: YES, checkpoints: [] };
}

export function blocksIn({ checkpoints }: Verdict): Checkpoint[] {
  return checkpoints.filter(({ passes }) => passes === NO);
}

function checkpoint(
  model: Snapshot,
  direction: Direction,
  own: Pods,
  peer: Pods,
  destination: Destination,
): Checkpoint[] {
  if (own.namespace === undefined) return [];
  const gate = gateOf(model, own.namespace, direction);
  const policy = gate.isolating(own);
  if (!policy) return [];
  const admitted = gate.admits(own, peer, destination.port);
  const unread = withUnreadPolicies(model);
  const isOverridable = admitted === NO && (unread.has(undefined) || unread.has(own.namespace));
  const passes = isOverridable ? MAYBE : admitted;
  return [{ direction, gate, policy, own, peer, destination, isOverridable, passes }];
}

/** The namespaces that may have policies which Berth does not read. `undefined` stands for all. */
const withUnreadPolicies = oncePer((model: Snapshot): ReadonlySet<string | undefined> => {
  const isUnrendered = new Set(unrendered(model).map(({ identity }) => identity));
  return new Set([
    ...model
      .ofKind(...NETWORK_POLICY)
      .filter(isUnreadable)
      .map(({ namespace }) => namespace),
    ...model.withTrait('allowsTraffic').flatMap(({ traits, root, namespace }) => {
      const scope = traits.allowsTraffic?.(root);
      return scope ? [scope === 'cluster' ? undefined : namespace] : [];
    }),
    ...model
      .withTrait('installsInto')
      .filter(({ identity }) => isUnrendered.has(identity))
      .flatMap(({ traits, root }) => traits.installsInto?.(root) ?? []),
  ]);
});

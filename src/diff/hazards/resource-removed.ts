import { groupKindOf } from '../../values/object';
import { titleOf } from '../title';
import type { HazardRule } from './rule';

/** What goes with an object of each kind, besides the workloads that keep pods running. */
const LOSSES = new Map([
  ['batch/CronJob', 'its jobs'],
  ['/PersistentVolumeClaim', 'its data'],
  ['/Namespace', 'all that is in it'],
  ['apiextensions.k8s.io/CustomResourceDefinition', 'every object of its kind'],
]);

export const resourceRemoved: HazardRule = ({ objects }) =>
  objects.flatMap(({ action, object, workload }) => {
    if (action !== 'delete') return [];
    const keepsPods = workload?.before && workload.before.kind.pods !== 'run-to-completion';
    const loss = keepsPods ? 'its pods' : LOSSES.get(groupKindOf(object));
    if (loss === undefined) return [];
    return {
      object,
      message: `${titleOf(object)} is deleted, with ${loss}.`,
      hint: 'Check that nothing still uses it. A new name or namespace deletes the old object without waiting for the new one: to avoid a gap, add the new one in an earlier change.',
    };
  });

import { listOf } from '../../diagnostics/words';
import { isKind } from '../../values/object';
import { titleOf } from '../title';
import type { HazardRule } from './rule';

export const immutableField: HazardRule = ({ objects }) =>
  objects
    .filter(({ refusedFields }) => refusedFields.length > 0)
    .map(({ object, refusedFields }) => ({
      object,
      message: `The API server will refuse the change to ${listOf(refusedFields)} of ${titleOf(object)}, and the sync will fail.`,
      hint: isKind(object, '', 'PersistentVolumeClaim')
        ? 'Keep the old value, or add a claim with a new name and copy the data to it.'
        : 'Keep the old value, give the object a new name, or delete the live object just before the sync so that it is made again.',
    }));

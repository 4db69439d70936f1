import { quote } from '../../diagnostics/words';
import { getIn } from '../../values/json';
import { mapOf, mapsOf, textOf } from '../fields';
import type { Item } from '../inventory';
import { locationOfStrategy } from '../locations';
import { rolloutOf } from '../rollout';
import type { Rule } from '../view';
import { nameOf } from '../wording';

export const rollingWithRwoVolume: Rule = ({ running, inventory }, report) => {
  for (const workload of running) {
    for (const volume of mapsOf(workload.podSpec.volumes)) {
      const name = textOf(mapOf(volume.persistentVolumeClaim).claimName);
      const claim =
        name && inventory.find('v1', 'PersistentVolumeClaim', workload.object.metadata.namespace, name);
      const mode = claim && exclusiveMode(claim);
      const rollout = mode && rolloutOf(workload);
      // One replica with no surge stops before its successor starts.
      if (!rollout || (rollout.surge === 0 && workload.replicas?.max === 1)) continue;
      report(
        {
          code: 'rolling-with-rwo-volume',
          location: locationOfStrategy(workload),
          message:
            `${nameOf(workload)} rolls out by running a new pod beside the old, but claim ${quote(name)} is ` +
            `${mode}. The new pod may wait for the volume for ever, or write to it at the same time.`,
          hint: `Set ${workload.resource ? 'hosting.deployStrategy' : 'the strategy'} to Recreate, or use a ReadWriteMany volume.`,
        },
        workload,
      );
      break;
    }
  }
};

function exclusiveMode(claim: Item): string | undefined {
  const modes = getIn(claim.object, ['spec', 'accessModes']);
  if (!Array.isArray(modes) || modes.includes('ReadWriteMany')) return undefined;
  return ['ReadWriteOncePod', 'ReadWriteOnce'].find((mode) => modes.includes(mode));
}

import { formatLocation } from '../../diagnostics/location';
import { quote } from '../../diagnostics/words';
import type { Item } from '../inventory';
import type { Rule } from '../view';
import { resourceBehind } from '../workloads';

const NAME = ['metadata', 'name'];

export const duplicateObject: Rule = ({ inventory }, report) => {
  for (const pair of inventory.repeats) {
    // Blame the copy that was written out, since a generated one has no line of its own.
    const isSwapped = isGenerated(pair.repeat) && !isGenerated(pair.first);
    const [kept, extra] = isSwapped ? [pair.repeat, pair.first] : [pair.first, pair.repeat];
    // Two resources of one name repeat every object; their Deployments stand for them all.
    if (isTwin(kept, extra) && extra.object.kind !== 'Deployment') continue;

    const { kind, metadata } = extra.object;
    const scope = metadata.namespace ? ` in namespace ${quote(metadata.namespace)}` : '';
    const other = formatLocation(kept.manifestFile.locationOf(kept.object, NAME));
    report({
      code: 'duplicate',
      location: extra.manifestFile.locationOf(extra.object, NAME),
      message: `${kind} ${quote(metadata.name)}${scope} also comes from ${other}.`,
      hint:
        isGenerated(kept) && !isGenerated(extra)
          ? 'Rename or remove this one. To change an object that Berth makes for a resource, use patches.'
          : 'Rename or remove one of them. An object that several resources share belongs in a Bundle.',
    });
  }
};

function isGenerated(item: Item): boolean {
  return (
    item.manifestFile.kind === 'namespace' ||
    item.manifestFile.kind === 'routing' ||
    resourceBehind(item) !== undefined
  );
}

function isTwin(a: Item, b: Item): boolean {
  return (
    a.manifestFile.file === b.manifestFile.file &&
    resourceBehind(a) !== undefined &&
    resourceBehind(b) !== undefined
  );
}

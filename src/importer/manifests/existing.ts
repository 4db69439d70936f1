import type { ClusterBuild, ManifestFile } from '../../constructs/manifest-file';
import type { Finding } from '../../diagnostics/finding';
import { below, formatLocation } from '../../diagnostics/location';
import { quoteAll } from '../../diagnostics/words';
import { describeDifference } from '../../kubernetes/updates/compare';
import { identityOf, type KubeObject } from '../../values/object';
import { refusal, type LeftOut } from '../../manifests/input';
import { differencesFrom } from './compare';
import { membersOf, type Group } from './group';
import { nameOf, type Manifest } from './read';
import { withoutAssumedReplicas } from './replicas';

/** What one cluster gets, by identity. */
type Inventory = ReadonlyMap<string, { readonly object: KubeObject; readonly manifestFile: ManifestFile }>;

export function inventoryOf({ manifestFiles }: ClusterBuild): Inventory {
  return new Map(
    manifestFiles.flatMap((manifestFile) =>
      manifestFile.objects.map((object) => [identityOf(object), { object, manifestFile }]),
    ),
  );
}

/**
 * Takes out what the config gives already, so that an import can be run again, or finished after it was killed.
 * Refuses to go on if the config gives one of the objects in another form.
 */
export function withoutExisting(
  groups: readonly Group[],
  builds: readonly ClusterBuild[],
): { groups: Group[]; leftOut: LeftOut[] } {
  const inventories = builds.map((build) => ({ cluster: build.cluster.name, objects: inventoryOf(build) }));
  const existing = new Set<Manifest>();
  const findings: Finding[] = [];
  const asInBundle = new Map(groups.map((group) => [group.workload, withoutAssumedReplicas(group).workload]));

  for (const manifest of groups.flatMap(membersOf)) {
    const { object, location } = manifest;
    const matches = inventories.flatMap(({ cluster, objects }) => {
      const match = objects.get(identityOf(object));
      // A Namespace that is written out replaces the generated one.
      return match && match.manifestFile.kind !== 'namespace' ? [{ cluster, ...match }] : [];
    });
    const [first] = matches;
    if (!first) continue;
    const [difference] = matches.flatMap(({ object: made, manifestFile: { resource } }) =>
      resource
        ? differencesFrom(object, made, resource.name)
        : differencesFrom(asInBundle.get(manifest)?.object ?? object, made, object.metadata.name),
    );
    if (!difference && matches.length === builds.length) {
      existing.add(manifest);
      continue;
    }
    const where = `${nameOf(object)} is in the config already, at ${formatLocation(first.manifestFile.locationOf(first.object, []))}`;
    findings.push({
      code: 'duplicate',
      location: below(location, 'metadata', 'name'),
      message: difference
        ? `${where}, and differs there (${describeDifference(difference)}).`
        : `${where}, for ${quoteAll(matches.map(({ cluster }) => cluster))}.`,
      hint: 'Remove it from the config or the input, or import for another cluster with --cluster.',
    });
  }
  if (findings.length > 0) throw refusal('An import never overwrites config.', findings);

  const remaining = groups.map((group) => ({
    ...group,
    workload: group.workload && existing.has(group.workload) ? undefined : group.workload,
    others: group.others.filter((other) => !existing.has(other)),
  }));
  return {
    groups: remaining.filter((group) => membersOf(group).length > 0),
    leftOut: [...existing].map(({ object }) => ({ what: nameOf(object), reason: 'already in the config' })),
  };
}

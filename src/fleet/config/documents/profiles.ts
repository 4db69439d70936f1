import type { Finding } from '../../../base/diagnostics/finding';
import { below } from '../../../base/diagnostics/location';
import { KnownNames } from '../../../base/diagnostics/suggest';
import { quote } from '../../../base/diagnostics/words';
import { addTo } from '../../../base/values/collections';
import { oncePer } from '../../../base/values/once';
import type { ProfileConfig } from '../../schemas/profile';
import type { ResourceConfig } from '../../schemas/resource';
import type { Located } from './documents';

type Resource = Located<ResourceConfig>;
type Profile = Located<ProfileConfig>;

const MOST_NAMES_LISTED = 12;

/** Reuses the linked resource while it and its profiles are unchanged, so that a server's caches stay valid. */
const lastLinked = new WeakMap<Resource, Resource>();

/** Gives each resource the profiles that it names. Of two profiles with one name, the first counts. */
export function withProfiles<R extends Resource>(
  resources: readonly R[],
  profiles: readonly Profile[],
): readonly R[] {
  if (profiles.length === 0) return resources;
  const byName = new Map(profiles.toReversed().map((profile) => [profile.value.name, profile]));
  return resources.map((resource) => {
    if (!resource.value.use) return resource;
    const used = [...new Set(resource.value.use)].flatMap((name) => byName.get(name) ?? []);
    const last = lastLinked.get(resource);
    if (last?.profiles?.length === used.length && used.every((one, index) => one === last.profiles?.[index]))
      return last as R;
    const linked = { ...resource, profiles: used };
    lastLinked.set(resource, linked);
    return linked;
  });
}

export function usersOf<R extends Resource>(profile: Profile, resources: readonly R[]): readonly R[] {
  return (usersByProfile(resources).get(profile) ?? []) as R[];
}

const usersByProfile = oncePer((resources: readonly Resource[]) => {
  const users = new Map<Profile, Resource[]>();
  for (const resource of resources)
    for (const profile of resource.profiles ?? []) addTo(users, profile, resource);
  return users;
});

/** Each entry of `use` that names no profile, or repeats an earlier entry. */
export function profileUseFindings(
  resources: readonly Resource[],
  profiles: readonly Profile[],
  mayBeLost?: (name: string) => boolean,
): Finding[] {
  const names = profiles.map(({ value }) => value.name);
  const known = new KnownNames(names);
  const otherwise =
    names.length > 0 && names.length <= MOST_NAMES_LISTED
      ? `The profiles are: ${names.join(', ')}.`
      : 'Add a document with "kind: Profile" and this name.';
  return resources.flatMap(({ value: { use = [] }, location: root }) =>
    use.flatMap((name, index): Finding | [] => {
      const location = below(root, 'use', index);
      if (use.indexOf(name) < index) {
        const message = `Profile ${quote(name)} is listed twice.`;
        return { code: 'duplicate', location, message, hint: 'Remove one of them.' };
      }
      if (known.has(name) || mayBeLost?.(name)) return [];
      const message = `There is no profile ${quote(name)}.`;
      return { code: 'unknown-reference', location, message, hint: known.didYouMean(name) ?? otherwise };
    }),
  );
}

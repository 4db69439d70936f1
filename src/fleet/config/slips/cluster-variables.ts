import type { Finding } from '../../../base/diagnostics/finding';
import { atKey, below } from '../../../base/diagnostics/location';
import { nearest } from '../../../base/diagnostics/suggest';
import { quote, someOf } from '../../../base/diagnostics/words';
import { getIn } from '../../../base/values/json';
import type { Config } from '../documents/load';
import { runsOn } from '../documents/targets';
import { namesUsedIn } from '../variables/asked';
import { VariableScope } from '../variables/scope';

/** Reports a cluster's variable that nothing uses, where another value is written to the output in its place. */
export function clusterVariableFindings(
  { clusters, profiles, resources, bundles, invalid }: Config,
  script: string,
): Finding[] {
  if (invalid.length > 0) return [];
  const isUsed = (name: string, documents: Parameters<typeof namesUsedIn>[0][]): boolean =>
    documents.some((document) => namesUsedIn(document).has(name));

  return clusters.flatMap((cluster) => {
    const inherited = Object.keys(cluster.parent?.value.vars ?? {});
    const names = Object.keys((cluster.own ?? cluster).value.vars ?? {});
    return names.flatMap((name): Finding | [] => {
      const location = atKey(below(cluster.location, 'vars', name));
      const unchanged = inherited.includes(name) ? [] : inherited.filter((each) => !names.includes(each));
      const isInScript = /\bvars\b/.test(script) && script.includes(name);
      if (
        unchanged.length > 0 &&
        !isInScript &&
        !isUsed(name, [...clusters, ...profiles, ...resources, ...bundles])
      ) {
        const meant = nearest(name, unchanged);
        const kept = meant === undefined ? unchanged : [meant];
        const keeps = kept.length > 1 ? 'keep the values that they have' : 'keeps the value that it has';
        return {
          code: 'unknown-reference',
          severity: meant === undefined ? 'warning' : 'error',
          location,
          message: `Nothing uses the variable ${quote(name)}, and ${someOf(kept, quote)} ${keeps} on ${quote(cluster.value.extends ?? '')}.`,
          hint:
            meant === undefined
              ? 'If the variable has a new name, write that. Otherwise remove it.'
              : `Did you mean ${quote(meant)}?`,
        };
      }
      if (!profiles.some(({ written }) => getIn(written, ['vars', name]) !== undefined)) return [];
      if (
        isUsed(
          name,
          bundles.filter(({ value }) => runsOn(value.clusters, cluster.value)),
        )
      )
        return [];
      const layers = resources
        .filter(
          (each) =>
            runsOn(each.value.clusters, cluster.value) &&
            isUsed(name, [cluster, each, ...(each.profiles ?? [])]),
        )
        .map((resource) => new VariableScope(cluster, resource).get(`vars.${name}`)?.layer);
      const hiding = layers.find((layer) => layer?.kind === 'profile' && layer.key === undefined);
      if (!hiding || layers.includes(undefined)) return [];
      return {
        code: 'unknown-reference',
        location,
        message: `No resource gets this value of ${quote(name)}, because the profile ${quote(hiding.profile ?? '')} sets it too, and a profile's variable wins over a cluster's.`,
        hint: `Move this value to the profile's override ${quote(cluster.value.name)}, or take the variable out of the profile.`,
      };
    });
  });
}

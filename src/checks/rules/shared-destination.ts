import type { Finding } from '../../diagnostics/finding';
import { below, formatPlace, type Place } from '../../diagnostics/place';
import { quote } from '../../diagnostics/words';
import type { ClusterConfig } from '../../model/cluster';

/** These mean "where Argo CD runs", which is another cluster for each installation. */
const LOCAL = /^(name in-cluster|server https:\/\/kubernetes\.default(\.svc(\.cluster\.local)?)?)$/;

export function sharedDestinationFindings(
  clusters: readonly { value: ClusterConfig; place: Place }[],
): Finding[] {
  const owners = new Map<string, { name: string; place: Place }>();
  const findings: Finding[] = [];
  for (const { value, place: root } of clusters) {
    const argocd = value.gitops?.argocd;
    if (!argocd) continue;
    const field = argocd.server === undefined ? 'name' : 'server';
    const address = argocd.server?.toLowerCase().replace(/(:443)?\/?$/, '') ?? argocd.name;
    const destination = `${field} ${address}`;
    if (LOCAL.test(destination)) continue;
    const place = below(root, 'gitops', 'argocd', field);
    const owner = owners.get(destination);
    if (!owner) {
      owners.set(destination, { name: value.name, place });
      continue;
    }
    findings.push({
      code: 'duplicate',
      place,
      cluster: value.name,
      message:
        `Clusters ${quote(value.name)} and ${quote(owner.name)} (${formatPlace(owner.place)}) have one Argo CD ` +
        "destination, where each would overwrite the other's objects.",
      hint: `Give each cluster its own ${field}.`,
    });
  }
  return findings;
}

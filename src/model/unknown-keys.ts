import { nearest } from '../diagnostics/suggest';
import { quote } from '../diagnostics/words';

const UNDER_HOSTING = [
  'cpu',
  'memory',
  'limits',
  'minReplicas',
  'maxReplicas',
  'nodePool',
  'deployStrategy',
  'pdb',
  'spread',
];

/** Keys that people bring from Kubernetes and Helm, and where each belongs here. */
const RELOCATED: ReadonlyMap<string, readonly string[]> = new Map([
  ...UNDER_HOSTING.map((key): [string, string[]] => [key.toLowerCase(), [`hosting.${key}`]]),
  ['replicas', ['minReplicas', 'hosting.minReplicas']],
  ['replicacount', ['minReplicas', 'hosting.minReplicas']],
  ['strategy', ['deployStrategy', 'hosting.deployStrategy']],
  ['pool', ['nodePool', 'hosting.nodePool']],
  ['pools', ['nodePools']],
  ['poddisruptionbudget', ['pdb', 'hosting.pdb']],
  ['resources', ['hosting.cpu', 'cpu']],
  ['requests', ['hosting.cpu', 'cpu']],
  ['containerport', ['port']],
  ['targetport', ['port']],
  ['environment', ['env']],
  ['selector', ['runnerSelector', 'nodeSelector']],
  ['taints', ['nodes.taints']],
  ['allocatable', ['nodes.allocatable']],
  ['readinessprobe', ['readiness', 'healthCheck.readiness']],
  ['livenessprobe', ['liveness', 'healthCheck.liveness']],
  ['startupprobe', ['startup', 'healthCheck.startup']],
  ['nodeselector', ['pod.nodeSelector']],
  ['tolerations', ['pod.tolerations']],
  ['affinity', ['pod.affinity']],
  ['volumes', ['pod.volumes']],
  ['serviceaccountname', ['pod.serviceAccountName']],
  ['volumemounts', ['container.volumeMounts']],
  ['envfrom', ['container.envFrom']],
]);

export function hintForUnknownKey(key: string, known: readonly string[]): string {
  const relocated = RELOCATED.get(key.toLowerCase())?.find((path) =>
    known.includes(path.split('.')[0] ?? ''),
  );
  const match = relocated ?? nearest(key, known);
  if (match !== undefined) return `Did you mean ${quote(match)}?`;
  if (/[:=]/.test(key)) return 'Put a colon and a space between a key and its value.';
  return `The fields here are: ${known.join(', ')}.`;
}

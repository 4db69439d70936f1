import { tempRepo, writeFiles } from '../support/repo';
import { CLUSTER, SAMPLE, synthesize } from './sample';

const resource = (name: string, tag = 1) =>
  `kind: Resource\nname: ${name}\nnamespace: ${name}\nimage: app:${tag}\nclusters: all\nports: [{port: 80}]\n`;

const deployment = (name: string) => `---
apiVersion: apps/v1
kind: Deployment
metadata: {name: ${name}, namespace: team-${name}}
spec:
  selector: {matchLabels: {app: ${name}}}
  template:
    metadata: {labels: {app: ${name}}}
    spec: {containers: [{name: ${name}, image: "app:1"}]}
`;

async function repoAfter(files: Record<string, string>, edits: Record<string, string> = {}): Promise<string> {
  const cwd = tempRepo(files);
  await synthesize(cwd);
  writeFiles(cwd, edits);
  return cwd;
}

const TWO_CLUSTERS = {
  'config/clusters.yaml': `${CLUSTER}---\n${CLUSTER.replaceAll('eu', 'us')}`,
  'config/apps.yaml': [resource('kept'), resource('changed'), resource('retired')].join('---\n'),
};

/** Each command that writes, with a repository in which it has much to write. */
export const SCENARIOS = [
  {
    name: 'a first synth',
    args: ['synth'],
    prepare: async () => tempRepo(TWO_CLUSTERS),
  },
  {
    name: 'a synth that adds, changes and removes',
    args: ['synth'],
    prepare: () =>
      repoAfter(TWO_CLUSTERS, {
        'config/apps.yaml': [resource('kept'), resource('changed', 2), resource('added')].join('---\n'),
      }),
  },
  {
    name: 'patch',
    args: ['patch', 'changed', '{"namespace": "moved", "hosting": {"minReplicas": 2}}'],
    prepare: () => repoAfter(TWO_CLUSTERS),
  },
  {
    name: 'import',
    args: ['import', 'manifests', 'live.yaml'],
    prepare: () => repoAfter(SAMPLE, { 'live.yaml': ['a', 'b', 'c'].map(deployment).join('') }),
  },
];

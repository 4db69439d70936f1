import path from 'node:path';
import { berth } from '../support/cli';
import { readTree, tempRepo } from '../support/repo';

export const CLUSTER = `kind: Cluster
name: eu
labels:
  zone: eu
nodePools:
  - name: general
    displayName: Général
    nodeSelector:
      pool: general
`;

export const RESOURCE = `kind: Resource
name: web
image: ghcr.io/acme/web:1.4.2
env:
  CITY: Zürich
  DEBUG: "true"
  COUNTRY: "no"
  VERSION: "1.10"
  MOTD: |
    one
    two
ports:
  - port: 8080
hosting:
  cpu: 500m
  memory: 512Mi
  minReplicas: 3
  nodePool: general
  deployStrategy: Recreate
`;

export const TABLE = `kind: RoutingTable
name: jobs
runners:
  - name: a
    resource: web
tasks:
  - name: train
    runnerSelector:
      matchLabels:
        zone: eu
`;

export const SAMPLE = {
  'config/cluster.yaml': CLUSTER,
  'config/web.yaml': RESOURCE,
  'config/jobs.yaml': TABLE,
};

export const outputOf = (cwd: string) => readTree(path.join(cwd, 'dist'));

/** Synthesizes, which must succeed, and gives the output. */
export async function synthesize(cwd: string, ...flags: string[]): Promise<Record<string, string>> {
  const { status, stderr } = await berth(cwd, ['synth', ...flags]);
  if (status !== 0) throw new Error(stderr);
  return outputOf(cwd);
}

export async function synthesizedRepo(files: Record<string, string> = SAMPLE): Promise<string> {
  const cwd = tempRepo(files);
  await synthesize(cwd);
  return cwd;
}

export async function errorsOf(cwd: string): Promise<any[]> {
  const { stdout } = await berth(cwd, ['check', '--format', 'json']);
  return JSON.parse(stdout).diagnostics.filter(({ severity }: any) => severity === 'error');
}

import { randomUUID } from 'node:crypto';
import fs from 'node:fs';
import os from 'node:os';
import path from 'node:path';
import { bodyOf, Cluster } from './client';
import { findTool, oldestServersFolder, runTool } from './tools';

const SCRIPT = path.join(__dirname, '..', 'bin', 'control-plane');
const PROGRAMS = ['etcd', 'kube-apiserver', 'kube-scheduler', 'kube-controller-manager', 'kubectl'];

export interface ControlPlaneOptions {
  /** @default '1.34' */
  version?: '1.34' | '1.29';
  /** No scheduler and no controllers: quicker, but nothing makes pods or service accounts. */
  apiOnly?: boolean;
}

/** Gives the enclosing file or `describe` a control plane of its own, for as long as its tests run. */
export function useControlPlane({ version = '1.34', apiOnly = false }: ControlPlaneOptions = {}): Cluster {
  const cluster = new Cluster(path.join(os.tmpdir(), `berth-control-plane-${randomUUID()}`));

  beforeAll(async () => {
    const folders = PROGRAMS.map((name) => path.dirname(findTool(name)));
    if (version === '1.29') folders.unshift(oldestServersFolder());
    const env = { K8S_BIN: [...new Set(folders)].join(path.delimiter), API_ONLY: apiOnly ? '1' : '' };
    const started = await runTool('bash', [SCRIPT, 'up', cluster.dir], { env });
    if (started.status !== 0) throw new Error(started.stderr);

    const { gitVersion } = bodyOf(await cluster.request('GET', '/version'));
    if (!gitVersion.startsWith(`v${version}.`)) {
      throw new Error(`These tests need kube-apiserver ${version}, and found ${gitVersion}.`);
    }
  });

  afterAll(async () => {
    cluster.disconnect();
    await runTool('bash', [SCRIPT, 'down', cluster.dir]);
    // A failed start leaves its logs, which its message points at.
    if (cluster.wasReached) fs.rmSync(cluster.dir, { recursive: true, force: true });
  });

  return cluster;
}

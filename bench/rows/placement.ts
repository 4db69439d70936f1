/** A check with facts about every node, against the same check without any. */
import assert from 'node:assert/strict';
import fs from 'node:fs';
import path from 'node:path';
import { services, writeFile, type Service } from '../fleet';
import { scripted, type Contender } from '../measure';
import { grouped, type Row } from '../row';
import { berthCommand } from '../tools';

/** Each pool's share of the nodes. */
const POOLS = { general: 0.4, compute: 0.3, memory: 0.3 };

export const placement: Row = {
  name: 'placement',
  async prepare(dir, sized) {
    const [fleet, nodes] = [services(sized(5000)), Math.max(30, sized(1000))];
    const checkOf = (name: string, folder: string, clusterText: string): Contender => {
      const cwd = path.join(dir, folder);
      writeFile(cwd, 'config/cluster.yaml', clusterText);
      for (const [index, each] of fleet.entries())
        writeFile(cwd, `config/resources/${each.namespace}/${each.name}.yaml`, resourceText(each, index));
      return scripted(name, { cwd, commands: [berthCommand('check', '--strict')] });
    };
    const subject = checkOf('berth check', 'facts', clusterText(nodes));
    const peer = checkOf('berth check with no node facts', 'bare', clusterText());
    await subject.run();
    await peer.run();

    const cwd = path.join(dir, 'facts');
    const commands = [`${berthCommand('simulate', '--lose-zone', 'a', '--format', 'json')} > simulate.json`];
    await scripted('berth simulate', { cwd, commands }).run();
    assert.match(fs.readFileSync(path.join(cwd, 'simulate.json'), 'utf8'), /"verdict": "survives"/);
    return {
      title: `${grouped(fleet.length)} workloads with spread and anti-affinity on ${grouped(nodes)} nodes`,
      agreement: 'Neither check has a finding, and a placement is found even without one of the zones.',
      subject,
      peers: [{ contender: peer, maxCpu: 2 }],
    };
  },
};

function clusterText(nodes?: number): string {
  const pools = Object.entries(POOLS).map(([name, share]) => {
    const facts = `    nodes:
      allocatable: { cpu: 24, memory: 64Gi, pods: 110 }
      zones: [a, b, c]
      max: ${Math.round((nodes ?? 0) * share)}
`;
    return `  - name: ${name}\n    nodeSelector: { pool: ${name} }\n${nodes ? facts : ''}`;
  });
  return `kind: Cluster\nname: c0\n${nodes ? 'allPoolsListed: true\n' : ''}nodePools:\n${pools.join('')}`;
}

/** One in ten has no pool. */
function resourceText(s: Service, index: number): string {
  const selector = `labelSelector: { matchLabels: { app.kubernetes.io/name: ${s.name} } }`;
  return `kind: Resource
name: ${s.name}
namespace: ${s.namespace}
image: ${s.image}
ports:
  - port: ${s.port}
hosting:
  cpu: ${s.cpu}
  memory: ${s.memory}
  minReplicas: ${s.replicas}
  nodePool: ${index % 10 ? s.nodePool : 'null'}
  pdb: { minAvailable: ${s.minAvailable} }
pod:
  topologySpreadConstraints:
    - topologyKey: topology.kubernetes.io/zone
      maxSkew: 1
      whenUnsatisfiable: DoNotSchedule
      ${selector}
  affinity:
    podAntiAffinity:
      requiredDuringSchedulingIgnoredDuringExecution:
        - topologyKey: kubernetes.io/hostname
          ${selector}
`;
}

import type { Cluster } from './client';
import { inParallel } from './wait';

/** One round of what a provisioner would do: a volume for each claim that waits, unless one is already meant for it. */
export async function provisionVolumes(cluster: Cluster, namespace?: string): Promise<void> {
  const claims = (await cluster.list('v1', 'PersistentVolumeClaim', namespace)).filter(
    ({ spec }) => !spec.volumeName,
  );
  if (claims.length === 0) return;
  const promised = (await cluster.list('v1', 'PersistentVolume')).map(
    ({ spec }) => `${spec.claimRef?.namespace}/${spec.claimRef?.name}`,
  );
  await inParallel(claims, async ({ metadata: { name, namespace, uid }, spec }) => {
    if (promised.includes(`${namespace}/${name}`)) return;
    const { accessModes, storageClassName, resources } = spec;
    const claimRef = { name, namespace, uid };
    await cluster.apply({
      apiVersion: 'v1',
      kind: 'PersistentVolume',
      metadata: { name: `volume-${uid}` },
      spec: {
        accessModes,
        storageClassName,
        claimRef,
        capacity: resources.requests,
        hostPath: { path: '/data' },
      },
    } as never);
  });
}

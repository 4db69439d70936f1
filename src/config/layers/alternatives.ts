import { ENV_SOURCES } from '../../schemas/env';
import type { JsonObject } from '../../values/json';

const BUDGETS = ['minAvailable', 'maxUnavailable'];
const HANDLERS = ['exec', 'httpGet', 'tcpSocket', 'grpc', 'sleep'];
/** Listed, since a custom resource may have `volumes` whose other keys are no alternatives. */
const VOLUME_SOURCES =
  `awsElasticBlockStore azureDisk azureFile cephfs cinder configMap csi downwardAPI emptyDir
  ephemeral fc flexVolume flocker gcePersistentDisk gitRepo glusterfs hostPath image iscsi nfs persistentVolumeClaim
  photonPersistentDisk portworxVolume projected quobyte rbd scaleIO secret storageos vsphereVolume`.split(
    /\s+/,
  );
const HAS_HANDLER = /^((readiness|liveness|startup)(Probe)?|postStart|preStop)$/;

/**
 * The keys of `map` of which only one may be set. `key` is the name that the map goes by, and `parent` the
 * name of the map or list that holds it.
 */
export function alternativesIn(map: JsonObject, key: string, parent: string): string[] {
  const names = Object.keys(map).filter((name) => map[name] !== undefined);
  if (parent === 'env') return names.filter((name) => ENV_SOURCES.includes(name));
  if (parent === 'volumes') return names.filter((name) => VOLUME_SOURCES.includes(name));
  if (key === 'pdb' || key === 'spec') return names.filter((name) => BUDGETS.includes(name));
  return HAS_HANDLER.test(key) ? names.filter((name) => HANDLERS.includes(name)) : [];
}

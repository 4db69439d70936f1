import { isBlank, HERE, type Maybe, type Report } from '../report';
import type * as k8s from '../types.generated';

/** The drivers that Kubernetes had built in before CSI. */
export function checkBuiltInDisks(volume: k8s.Volume | k8s.PersistentVolumeSpec, at: Report): void {
  at.field('awsElasticBlockStore', volume.awsElasticBlockStore, checkPartition);
  at.field('gcePersistentDisk', volume.gcePersistentDisk, checkPartition);
  at.field('azureDisk', volume.azureDisk, checkAzureDisk);
  at.field('iscsi', volume.iscsi, checkIscsi);
  at.field('fc', volume.fc, checkFibreChannel);
  at.field('flocker', volume.flocker, checkFlocker);
  at.field('quobyte', volume.quobyte, checkQuobyte);
  at.field('scaleIO', volume.scaleIO, checkVolumeName);
  at.field('storageos', volume.storageos, checkVolumeName);
  at.field('cinder', volume.cinder, checkSecretRef);
}

function checkPartition({ partition }: { partition?: Maybe<number> }, at: Report): void {
  at.range('partition', partition, 0, 255);
}

function checkAzureDisk({ kind, diskURI }: k8s.AzureDiskVolumeSource, at: Report): void {
  const start = kind === 'Managed' ? '/subscriptions/' : 'https://';
  if (!diskURI.startsWith(start))
    at.fail('diskURI', `The URI of a ${kind ?? 'Shared'} disk must start with ${start}.`);
}

function checkIscsi(disk: k8s.ISCSIVolumeSource, at: Report): void {
  at.range('lun', disk.lun, 0, 255);
  for (const field of ['iqn', 'initiatorName'] as const) {
    if (
      !/^(iqn\.\d{4}-\d\d\.[-.a-z\d]+:[^,;*&$|\s]+|eui.[a-z\d]{16}|naa.[a-z\d]{32})$/i.test(
        disk[field] ?? disk.iqn,
      )
    ) {
      at.fail(field, `${field} is not an iSCSI name.`, 'Write it as iqn.2001-04.com.example:disk.');
      return;
    }
  }
  if (disk.chapAuthDiscovery || disk.chapAuthSession) at.require('secretRef', disk.secretRef);
}

function checkFibreChannel(disk: k8s.FCVolumeSource, at: Report): void {
  at.oneOf(disk, ['targetWWNs', 'wwids']);
  if (isBlank(disk.targetWWNs)) return;
  at.require('lun', disk.lun);
  at.range('lun', disk.lun, 0, 255);
}

function checkFlocker(disk: k8s.FlockerVolumeSource, at: Report): void {
  at.oneOf(disk, ['datasetName', 'datasetUUID']);
  if (disk.datasetName?.includes('/')) at.fail('datasetName', 'datasetName cannot hold "/".');
}

function checkQuobyte({ registry }: k8s.QuobyteVolumeSource, at: Report): void {
  if (!registry.split(',').every((address) => address.includes(':'))) {
    at.fail('registry', 'registry must be host:port pairs with commas between them.');
  }
}

function checkVolumeName(
  disk: { volumeName?: Maybe<string>; secretRef?: Maybe<k8s.LocalObjectReference> },
  at: Report,
): void {
  at.require('volumeName', disk.volumeName);
  checkSecretRef(disk, at);
}

function checkSecretRef({ secretRef }: { secretRef?: Maybe<k8s.LocalObjectReference> }, at: Report): void {
  if (secretRef && !secretRef.name) at.fail(HERE, 'secretRef needs a name.', 'Set secretRef.name.');
}

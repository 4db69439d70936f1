import type { Path } from '../../../../base/diagnostics/location';
import { mapOf } from '../../../../base/values/loose';
import type { KubeObject } from '../../../../base/values/object';
import { oncePer } from '../../../../base/values/once';
import { findText } from '../../../../base/values/text-scan';
import { holdsLostCiphertext, isEncrypted } from '../../../../kubernetes/sops';
import { settingsOf } from '../../../snapshot/container-settings';
import type { SourcedObject } from '../../../snapshot/objects';
import { Workload, type TypedPod } from '../../../snapshot/workload';
import { defineRule } from '../../rule';

export default defineRule({
  code: 'sync-fails',
  severity: 'warning',
  summary: 'Argo CD or Flux cannot complete a sync.',
  check(model, report) {
    for (const about of [...model.ofKind('', 'Secret'), ...model.ofKind('', 'ConfigMap'), ...model.written]) {
      // Manifests are often rendered for review without the key that the real rendering has.
      const [path] = about.isExternal || about.source.kind === 'manifests' ? [] : ciphertextIn(about);
      if (!path) continue;
      report({
        about,
        severity: 'error',
        location: about.locate(...path),
        message: 'This value comes from SOPS without its "sops" block, so pods would get the ciphertext.',
        hint: 'Encrypt a whole Secret, and put all of it under "objects". Give a pod or a chart the name of that Secret.',
      });
    }
  },
});

function ciphertextIn(about: SourcedObject): readonly Path[] {
  const { object, isGenerated } = about;
  if (about instanceof Workload && isGenerated) return inSettings(about.pod);
  return (about instanceof Workload ? object.sops : isEncrypted(object)) ? [] : inObject(object);
}

const inObject = oncePer((object: KubeObject): Path[] => {
  const encoded = Object.entries(object.kind === 'Secret' ? mapOf(object.data) : {})
    .filter(([, value]) => holdsLostCiphertext(Buffer.from(String(value), 'base64').toString()))
    .map(([key]) => ['data', key]);
  return [...encoded, ...findText(object, 2, holdsLostCiphertext).map(({ path }) => path)];
});

const inSettings = oncePer((pod: TypedPod) => settingsOf(pod, holdsLostCiphertext).map(({ path }) => path));

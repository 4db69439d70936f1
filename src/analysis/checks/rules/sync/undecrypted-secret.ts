import { atKey } from '../../../../base/diagnostics/location';
import { isEncrypted } from '../../../../kubernetes/sops';
import { defineRule } from '../../rule';
import { nameOf } from '../../wording';

export default defineRule({
  code: 'sync-fails',
  severity: 'warning',
  summary: 'Argo CD or Flux cannot complete a sync.',
  check(model, report) {
    for (const about of [...model.ofKind('', 'Secret'), ...model.ofKind('', 'ConfigMap')]) {
      const unit =
        isEncrypted(about.object) && model.syncsOf(about).find(({ settings }) => !settings.decrypts);
      if (!unit) continue;
      report({
        about,
        // Flux refuses the Secret. Argo CD does not know SOPS, and may apply the ciphertext as the value.
        severity: unit.tool === 'argocd' ? 'error' : 'warning',
        location: atKey(about.locate('sops')),
        message: `${nameOf(about)} is encrypted with SOPS, and nothing in the cluster's ${model.facts.syncWording.paths[unit.tool].join('.')} decrypts it.`,
        hint: model.facts.syncWording.decrypt[unit.tool],
      });
    }
  },
});

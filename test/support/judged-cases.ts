/**
 * Small configs with what became of them on a 1.34.3 control plane with no kubelet. Those with `judge: docs`, and the
 * YAML files, are model-labelled from Kubernetes' documentation.
 */
import fs from 'node:fs';
import path from 'node:path';
import { ROOT } from './repo';

export function readCases(file: string): string {
  return fs.readFileSync(path.join(ROOT, 'test', 'fixtures', 'cases', file), 'utf8');
}

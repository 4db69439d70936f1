import fs from 'node:fs';
import path from 'node:path';
import { parseAllDocuments } from 'yaml';
import { ROOT, tempRepo } from './repo';

export const CDK8S = path.join(ROOT, 'node_modules/cdk8s-cli/bin/cdk8s');

/** A temporary folder that holds these parts of the example fleet. */
export function copyOfExample(parts = ['config', 'dist']): string {
  const dir = tempRepo();
  for (const part of parts) fs.cpSync(path.join(ROOT, part), path.join(dir, part), { recursive: true });
  return dir;
}

export function objectsIn(file: string): any[] {
  return parseAllDocuments(fs.readFileSync(file, 'utf8'))
    .map((document) => document.toJS())
    .filter(Boolean);
}

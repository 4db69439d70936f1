import fs from 'node:fs';
import path from 'node:path';
import { parseAllDocuments } from 'yaml';

export function readObjects(file: string): any[] {
  return parseAllDocuments(fs.readFileSync(file, 'utf8'), { merge: true })
    .map((document) => document.toJS())
    .filter(Boolean);
}

/** Objects of the common kinds, which the API server accepts. */
export const VALID_OBJECTS = readObjects(
  path.join(__dirname, '..', 'fixtures', 'kubernetes', 'objects.yaml'),
);

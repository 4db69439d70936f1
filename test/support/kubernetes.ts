import fs from 'node:fs';
import path from 'node:path';
import { parseAllDocuments } from 'yaml';

const FILE = path.join(__dirname, '..', 'fixtures', 'kubernetes', 'objects.yaml');

/** Objects of the common kinds, which the API server accepts. */
export const VALID_OBJECTS: any[] = parseAllDocuments(fs.readFileSync(FILE, 'utf8')).map((document) =>
  document.toJS(),
);

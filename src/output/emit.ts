import type { Json } from '../values/json';
import { emitDocuments } from '../values/yaml/emit';
import { YAML_MARKER } from './marker';

/** A generated file: the marker, then each object as a document. */
export function emitFile(objects: readonly Json[]): string {
  return emitDocuments(YAML_MARKER, objects);
}

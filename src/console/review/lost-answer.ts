import type { WriteResult } from '../../server/types';
import { getResource, type Success, type Write } from '../api';
import { same, textOf } from '../editor/model/json';

/** The answer that a save would have had, if the config now holds what its dry run showed. */
export async function findSaved(
  write: Write,
  reviewed: WriteResult,
): Promise<Success<WriteResult> | undefined> {
  const { slug, name } = reviewed.resource;
  const { value, etag, problem } = await getResource(textOf(slug ?? name));
  const isSaved = write.method === 'DELETE' ? problem?.status === 404 : same(value, reviewed.resource);
  return isSaved ? { value: reviewed, etag } : undefined;
}

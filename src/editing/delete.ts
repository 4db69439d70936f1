import { removeDocument } from '../config/edit/document';
import { changeTo } from './file-change';
import type { Project } from '../pipeline/project';
import { targetOf, writeConfig, type WriteOptions, type WriteOutcome } from './write';

/** Removes a resource's document, and its file too if it holds no other. */
export function deleteResource(
  project: Project,
  slug: string,
  options: WriteOptions = {},
): Promise<WriteOutcome> {
  return writeConfig(project, options, (config) => {
    const removed = targetOf(config, slug, options);
    const { document } = removed;
    return {
      change: changeTo(document.source, removeDocument(document)),
      index: document.index,
      removed,
      commitMessage: `Remove ${slug}`,
    };
  });
}

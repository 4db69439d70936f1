import path from 'node:path';
import { EXTENSION_FILE } from '../config/extension';
import { shownPath } from '../config/source/tree';
import type { Diagnostic } from '../diagnostics/finding';
import { count } from '../diagnostics/words';
import type { OutputPlan } from '../output/plan';
import type { BuildOptions } from '../pipeline/build';
import { committedConfig } from './commit';
import { overlayOf, type FileChange } from './file-change';
import type { Project } from '../pipeline/project';
import { Refusal } from './refusal';
import { planSynth } from '../pipeline/synth';

/**
 * The output that belongs in the commit of `change`: that of the committed config, since other files' uncommitted
 * edits would otherwise reach the clusters through it. Undefined if there are no such edits.
 */
export async function planCommittedOutput(
  project: Project,
  change: FileChange,
  options: BuildOptions,
): Promise<OutputPlan | undefined> {
  const committed = await committedConfig(project);
  const others = [...committed.keys()].filter((file) => file !== change.file);
  if (others.length === 0) return undefined;
  // It is run from the disk, so its committed text cannot stand in for it.
  const extension = others.filter((file) => file === path.join(project.configDir, EXTENSION_FILE));
  if (extension.length > 0) throw dependsOn(project, extension);

  const overlay = new Map([...committed, ...overlayOf(change)]);
  const { plan, diagnostics } = planSynth(project, { ...options, overlay });
  if (!plan) throw dependsOn(project, others, diagnostics);
  return plan;
}

function dependsOn({ cwd }: Project, files: readonly string[], diagnostics?: readonly Diagnostic[]): Refusal {
  const [first = '', ...rest] = files;
  const names = shownPath(cwd, first) + (rest.length > 0 ? ` and ${count(rest.length, 'other file')}` : '');
  const message = `Nothing was changed, because the commit would depend on uncommitted edits to ${names}.`;
  return new Refusal('conflict', message, { hint: 'Commit or stash those edits first.', diagnostics });
}

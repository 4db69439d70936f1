import { shownPath } from '../config/source/disk';
import { Failure, messageOf } from '../diagnostics/failure';
import type { OutputPlan } from '../output/plan';
import { publish } from '../output/publish';
import { applyChange, reverseOf, type FileChange } from './file-change';
import type { Project } from '../pipeline/project';

class SavedMeanwhile extends Error {}

/**
 * Writes a config file and its output, and then runs `commit` if given: all of that, or none.
 * Undefined, with nothing written, if the file is no longer as it was read.
 */
export async function store(
  project: Project,
  change: FileChange,
  plan: OutputPlan,
  commit?: () => Promise<string>,
): Promise<{ readonly commit?: string } | undefined> {
  let [applied, published] = [false, false];
  try {
    publish(plan, () => {
      applied = applyChange(change);
      if (!applied) throw new SavedMeanwhile();
    });
    published = true;
    return commit ? { commit: await commit() } : {};
  } catch (error) {
    if (error instanceof SavedMeanwhile) return undefined;
    if (published) publish(undoPlan(plan));
    if (!applied || applyChange(reverseOf(change))) throw error;
    const name = shownPath(project.cwd, change.file);
    throw new Failure(
      messageOf(error),
      `${name} was saved meanwhile, and is left as it is. Run "berth synth".`,
    );
  }
}

function undoPlan({ outDir, existing, writes, removals }: OutputPlan): OutputPlan {
  const touched = new Set([...writes.map((file) => file.path), ...removals]);
  const wasThere = new Set(existing.map((file) => file.path));
  return {
    outDir,
    existing: writes,
    writes: existing.filter((file) => touched.has(file.path)),
    removals: writes.map((file) => file.path).filter((file) => !wasThere.has(file)),
    findings: [],
  };
}

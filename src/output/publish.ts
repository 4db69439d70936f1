import fs from 'node:fs';
import path from 'node:path';
import { reasonOf } from '../config/source/disk';
import { Failure } from '../diagnostics/failure';
import { attempt, removeEmptyFolders } from './cleanup';
import type { OutputPlan } from './plan';
import { WorkFolder } from './work-folder';

/**
 * Carries out a plan, or throws and leaves the output as it was. Call it under the lock that the plan was made under.
 * A kill can stop it half way, so every file is whole at every moment, and nothing goes until all that is new is there.
 */
export function publish(plan: OutputPlan): void {
  if (plan.writes.length === 0 && plan.removals.length === 0) return;
  const work = new WorkFolder(plan.outDir);
  const transaction = new Transaction(plan);
  try {
    work.open();
    transaction.run(work.createStage());
  } catch (error) {
    const outcome = transaction.rollBack()
      ? 'The output is unchanged.'
      : 'The output is partly updated, so do not commit it.';
    throw new Failure(
      `Cannot write ${transaction.current}: ${reasonOf(error)}.`,
      `${outcome} Check the folder's permissions and free space, then run again.`,
    );
  } finally {
    transaction.removeStage();
    work.close();
  }
}

class Transaction {
  /** What is being written, for the message if that fails. */
  current: string;
  private stage: string | undefined;
  private readonly undoSteps: (() => void)[] = [];
  private readonly folders = new Set<string>();

  constructor(private readonly plan: OutputPlan) {
    this.current = plan.outDir;
  }

  run(stage: string): void {
    this.stage = stage;
    const { writes, removals, existing } = this.plan;
    const onDisk = new Set(existing.map((file) => file.path));
    writes.forEach((file, index) => {
      this.turnTo(file.path);
      fs.writeFileSync(`${stage}/${index}`, file.text, 'utf8');
    });
    // New files go first, so that an object that moves to one is never in neither.
    writes.forEach((file, index) => onDisk.has(file.path) || this.add(`${stage}/${index}`, file.path));
    writes.forEach((file, index) => onDisk.has(file.path) && this.replace(`${stage}/${index}`, file.path));
    removals.forEach((relative, index) => this.remove(relative, `${stage}/${index}.removed`));
    this.removeEmptiedFolders();
  }

  /** True if all was undone. */
  rollBack(): boolean {
    return this.undoSteps.reverse().map(attempt).every(Boolean);
  }

  removeStage(): void {
    const { stage } = this;
    if (stage !== undefined) attempt(() => fs.rmSync(stage, { recursive: true }));
  }

  private turnTo(relative: string): string {
    return (this.current = `${this.plan.outDir}/${relative}`);
  }

  private add(staged: string, relative: string): void {
    const target = this.turnTo(relative);
    this.ensureFolder(relative.slice(0, relative.lastIndexOf('/')));
    fs.renameSync(staged, target);
    this.undoSteps.push(() => fs.unlinkSync(target));
  }

  private replace(staged: string, relative: string): void {
    const target = this.turnTo(relative);
    const backup = `${staged}.replaced`;
    // Moving the old file aside would leave a moment with none. Not every file system has links.
    if (!attempt(() => fs.linkSync(target, backup))) fs.copyFileSync(target, backup);
    fs.renameSync(staged, target);
    this.undoSteps.push(() => fs.renameSync(backup, target));
  }

  private remove(relative: string, backup: string): void {
    const target = this.turnTo(relative);
    fs.renameSync(target, backup);
    this.undoSteps.push(() => fs.renameSync(backup, target));
  }

  private ensureFolder(relative: string): void {
    if (this.folders.has(relative)) return;
    this.folders.add(relative);
    const folder = path.join(this.plan.outDir, relative);
    const created = fs.mkdirSync(folder, { recursive: true });
    if (created !== undefined) this.undoSteps.push(() => removeEmptyFolders(folder, created));
  }

  private removeEmptiedFolders(): void {
    const { outDir, removals } = this.plan;
    for (const folder of new Set(removals.map((relative) => path.posix.dirname(relative)))) {
      removeEmptyFolders(path.join(outDir, folder), path.join(outDir, ...folder.split('/', 1)));
    }
  }
}

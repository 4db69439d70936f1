import { setImmediate } from 'node:timers/promises';
import { UnsafeEdit } from '../config/edit/document';
import type { Config } from '../config/documents/load';
import { shownPath, SourceCache } from '../config/source/tree';
import { toDiagnostics } from '../diagnostics/collect';
import { Failure } from '../diagnostics/failure';
import { hasErrors, type Diagnostic, type Finding } from '../diagnostics/finding';
import { quote } from '../diagnostics/words';
import { diffOutputs } from '../pipeline/diff';
import type { DiffReport } from '../diff/types';
import { isIndexLocked } from '../git/index-lock';
import { hasMoved } from '../git/state';
import { withLock } from '../output/lock';
import type { OutputPlan } from '../output/plan';
import type { OutputFile } from '../output/render';
import { buildFleet, type Fleet } from '../pipeline/build';
import { readyToCommit, storeAndCommit } from './commit';
import { configDiff } from './config-diff';
import { isChange, overlayOf, refuseOutside, type FileChange } from './file-change';
import { loadCheckedOutConfig } from '../pipeline/load';
import type { Project } from '../pipeline/project';
import { Refusal } from './refusal';
import { isPartialRepair } from './repair';
import { refuseUnreviewed, reviewOf } from './review';
import { store } from './store';
import { planSynth } from '../pipeline/synth';
import { findResource, resourceLocator, versionOf, writtenResources, type WrittenResource } from './written';

/** How often a write starts again because its file was saved, or Git changed the checkout, meanwhile. */
const ATTEMPTS = 10;
const REPAIR_IN_STEPS =
  'It mends some errors and adds none. To save it without writing the output, repeat it with ?partial=true, or --partial.';

export interface WriteOptions {
  readonly dryRun?: boolean;
  /** The write goes ahead only if the resource has one of these versions. */
  readonly versions?: readonly string[];
  /** The write goes ahead only if it still has the diff of the dry run that gave this. */
  readonly review?: string;
  readonly allowEmpty?: readonly string[];
  /** Accepts a write that mends some of the config's errors and adds none. It writes no output. */
  readonly partial?: boolean;
  readonly commit?: boolean;
  readonly cache?: SourceCache;
}

/** What a request for one resource does to the config. */
export interface Proposal {
  readonly change: FileChange;
  /** Of the resource's document in the changed file. */
  readonly index: number;
  /** For a removal, after which there is no document to answer with. */
  readonly removed?: WrittenResource;
  readonly commitMessage: string;
  /** What else there is to say, once the result is built. */
  readonly findings?: (fleet: Fleet, resource: WrittenResource) => Finding[];
}

/** What any request does to the config. */
export interface ProposedChanges {
  readonly changes: readonly FileChange[];
  readonly commitMessage: string;
  /** For a request about one resource: finds it in the result. */
  readonly resourceIn?: (fleet: Fleet) => WrittenResource | undefined;
  readonly findings?: Proposal['findings'];
}

export interface WriteOutcome extends ChangesOutcome {
  readonly resource: WrittenResource;
}

export interface ChangesOutcome {
  readonly resource?: WrittenResource;
  readonly diff: DiffReport;
  readonly configDiff: string;
  readonly review: string;
  /** Those that lie in the resource's document carry its slug. */
  readonly diagnostics: readonly (Diagnostic & { readonly slug?: string })[];
  readonly changesConfig: boolean;
  readonly commit?: string;
}

type Propose = (config: Config) => ProposedChanges;

interface Rehearsal {
  readonly proposal: ProposedChanges;
  readonly files: readonly OutputFile[];
  /** Absent for a partial repair. */
  readonly plan?: OutputPlan;
  readonly outcome: Omit<ChangesOutcome, 'configDiff' | 'review'>;
}

/** `writeChanges` for a request about one resource. */
export function writeConfig(
  project: Project,
  options: WriteOptions,
  propose: (config: Config) => Proposal,
): Promise<WriteOutcome> {
  return writeChanges(project, options, (config) => {
    const { change, index, removed, ...rest } = propose(config);
    const isIt = ({ document }: WrittenResource): boolean =>
      document.source.path === change.file && document.index === index;
    return {
      ...rest,
      changes: [change],
      resourceIn: (fleet) => removed ?? writtenResources(fleet.config).find(isIt),
    };
  }) as Promise<WriteOutcome>;
}

/** Builds the config as it would be, and only if that passes every check writes it and its output. */
export async function writeChanges(
  project: Project,
  options: WriteOptions,
  propose: Propose,
): Promise<ChangesOutcome> {
  const withCache = { ...options, cache: options.cache ?? new SourceCache() };
  if (options.dryRun) return reviewed(project, rehearse(project, withCache, propose), options);

  return withLock(project.outDir, async () => {
    // Lets a server answer between the writes of a long queue.
    await setImmediate();
    for (let attempt = 0; attempt < ATTEMPTS; attempt++) {
      const attemptWrite = options.commit ? writeAndCommit : write;
      const outcome = await attemptWrite(project, withCache, propose);
      // Editors and Git take no lock of ours. If one has changed the config since, the request applies to the result.
      if (outcome) return outcome;
    }
    throw new Refusal('conflict', 'Another program keeps changing the file.', { hint: 'Try again.' });
  });
}

/** The resource that a request is for, if it is still as the client last saw it. */
export function targetOf(config: Config, slug: string, { versions }: WriteOptions): WrittenResource {
  const resource = findResource(config, slug);
  if (versions && !versions.includes(versionOf(resource))) {
    throw new Refusal('stale', `${quote(slug)} has changed since it was read.`, {
      hint: 'Read it again, then repeat the change.',
    });
  }
  return resource;
}

/** The proposal and its checks see one reading of the config. */
function rehearse(project: Project, options: WriteOptions, propose: Propose): Rehearsal {
  const cache = options.cache ?? new SourceCache();
  return cache.readingOnce(() => buildProposal(project, { ...options, cache }, propose));
}

function buildProposal(project: Project, options: WriteOptions, propose: Propose): Rehearsal {
  const { cache, allowEmpty } = options;
  const proposal = proposalFor(loadCheckedOutConfig({ ...project, cache }), propose);
  const { changes, resourceIn } = proposal;
  for (const { file } of changes) refuseOutside(project, file);
  const overlay = overlayOf(...changes);
  const { fleet, files, plan, diagnostics } = planSynth(project, { overlay, cache, allowEmpty });
  const resource = resourceIn?.(fleet);
  const isLost = resourceIn !== undefined && resource === undefined;
  // The config is every cluster's, even when only some have their output written.
  const everywhere = { ...project, clusters: undefined };
  const whole = project.clusters ? buildFleet(everywhere, { overlay, cache }) : fleet;
  const changesConfig = changes.some(isChange);

  if (!isLost && hasErrors(whole.diagnostics)) {
    const remaining = withSlug(whole.diagnostics, whole, resource);
    const repairs =
      resource !== undefined && isPartialRepair(buildFleet(everywhere, { cache }).diagnostics, remaining);
    if (!repairs || !options.partial) throw failedCheck(project, remaining, repairs);
    const outcome = { resource, diff: diffOutputs([], [], []), diagnostics: remaining, changesConfig };
    return { proposal, files, outcome };
  }
  if (!plan || isLost) throw failedCheck(project, withSlug(diagnostics, fleet, resource));
  const more = toDiagnostics((resource && proposal.findings?.(fleet, resource)) ?? []);
  const outcome = {
    resource,
    diff: diffWithDisk(plan, files, fleet),
    diagnostics: withSlug([...more, ...diagnostics], fleet, resource),
    changesConfig,
  };
  return { proposal, files, plan, outcome };
}

function reviewed(
  { cwd }: Project,
  { proposal: { changes }, plan, outcome }: Rehearsal,
  options: WriteOptions,
): ChangesOutcome {
  const review = reviewOf(outcome.diff, changes, plan);
  refuseUnreviewed(review, options.review);
  return {
    ...outcome,
    configDiff: changes.map((change) => configDiff(change, shownPath(cwd, change.file))).join('\n'),
    review,
  };
}

/** Undefined, with nothing written, if the file is no longer as it was read. */
async function write(
  project: Project,
  options: WriteOptions,
  propose: Propose,
): Promise<ChangesOutcome | undefined> {
  const rehearsal = rehearse(project, options, propose);
  const { proposal, plan } = rehearsal;
  const outcome = reviewed(project, rehearsal, options);
  return (await store(project, proposal.changes, plan ?? emptyPlan(project.outDir))) && outcome;
}

/** Also undefined if Git has changed the checkout since it was read. */
async function writeAndCommit(
  project: Project,
  options: WriteOptions,
  propose: Propose,
): Promise<ChangesOutcome | undefined> {
  const start = await readyToCommit(project);
  try {
    const rehearsal = rehearse(project, options, propose);
    const { proposal, files, plan } = rehearsal;
    const outcome = reviewed(project, rehearsal, options);
    const stored = await storeAndCommit(project, start, {
      ...proposal,
      files,
      plan,
      allowEmpty: options.allowEmpty,
    });
    if (!stored) return undefined;
    const diagnostics = [...toDiagnostics(stored.findings), ...outcome.diagnostics];
    return { ...outcome, diagnostics, commit: stored.commit };
  } catch (error) {
    // What was read in the middle of a `git switch` is no reason to refuse.
    if (error instanceof Refusal && (isIndexLocked(start.workTree) || hasMoved(start))) return undefined;
    throw error;
  }
}

function emptyPlan(outDir: string): OutputPlan {
  return { outDir, writes: [], removals: [], existing: [], findings: [] };
}

function diffWithDisk({ existing }: OutputPlan, files: readonly OutputFile[], fleet: Fleet): DiffReport {
  const clusters = fleet.clusters.map((build) => build.model);
  try {
    return diffOutputs(existing, files, clusters);
  } catch (error) {
    // Such as a merge conflict in the output.
    if (error instanceof Failure)
      throw new Refusal('conflict', error.message, { hint: 'Run "berth synth".' });
    throw error;
  }
}

function proposalFor(config: Config, propose: Propose): ProposedChanges {
  try {
    return propose(config);
  } catch (error) {
    if (!(error instanceof UnsafeEdit)) throw error;
    throw new Refusal('invalid', error.message, { hint: error.hint, diagnostics: error.diagnostics });
  }
}

function withSlug(
  diagnostics: readonly Diagnostic[],
  fleet: Fleet,
  resource?: WrittenResource,
): WriteOutcome['diagnostics'] {
  if (!resource || diagnostics.length === 0) return diagnostics;
  const resourceOf = resourceLocator(fleet.config);
  return diagnostics.map((diagnostic) =>
    diagnostic.file === resource.document.file && resourceOf(diagnostic)?.document === resource.document
      ? { ...diagnostic, slug: resource.slug }
      : diagnostic,
  );
}

function failedCheck(
  { cwd, outDir }: Project,
  diagnostics: readonly Diagnostic[],
  repairsPartly = false,
): Refusal {
  const errors = diagnostics.filter((diagnostic) => diagnostic.severity === 'error');
  const emptied = errors.flatMap(({ code, cluster, file }) =>
    code === 'invalid-value' && cluster && file === shownPath(cwd, `${outDir}/${cluster}`) ? cluster : [],
  );
  return new Refusal('invalid', 'Nothing was changed, because the result would not pass "berth check".', {
    ...(repairsPartly && { repairsPartly, hint: REPAIR_IN_STEPS }),
    diagnostics,
    emptiedClusters: emptied.length > 0 ? emptied : undefined,
  });
}

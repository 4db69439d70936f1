import { useEffect, useState } from 'preact/hooks';
import type { Overview, WriteResult } from '../../server/types';
import { isUnanswered, sendWrite, type Answer, type Success, type Write } from '../api';
import type { Checkout } from '../state/checkout';
import { findSaved } from './lost-answer';

const TYPING_PAUSE_MS = 200;

type OnSaved = (saved: Success<WriteResult>) => Promise<void>;

export interface PendingWrite {
  /** The last answer, which is for an earlier version of the write while `checking`. */
  readonly answer?: Answer<WriteResult>;
  readonly checking: boolean;
  readonly saving: boolean;
  /** The dry run of this very write has passed, and so its diff is on the page. */
  readonly ready: boolean;
  /** The same write had another diff before the config changed. */
  readonly revised: boolean;
  /** A save got no answer, and has not been found in the config. */
  readonly unanswered: boolean;
  retry(): void;
  allowEmpty(clusters: readonly string[]): void;
  allowPartial(): void;
  /** Does nothing unless `ready`. */
  save(onSaved: OnSaved): Promise<void>;
}

interface Checked {
  readonly key: string;
  /** Absent once the answer is known to be out of date. */
  readonly overview?: Overview;
  readonly answer: Answer<WriteResult>;
  /** That of the first dry run of this write that passed. */
  readonly firstReview?: string;
}

interface LostSave {
  readonly write: Write;
  readonly reviewed: WriteResult;
  readonly onSaved: OnSaved;
}

/** Dry-runs a write whenever it or the config changes, and saves only the diff that the dry run gave. */
export function useWrite(write: Write | undefined, { overview, reload }: Checkout): PendingWrite {
  const [last, setLast] = useState<Checked>();
  const [allowEmpty, setAllowEmpty] = useState<readonly string[]>([]);
  const [partial, setPartial] = useState(false);
  const [saving, setSaving] = useState(false);
  const [lost, setLost] = useState<LostSave>();
  const key = JSON.stringify([write, allowEmpty, partial]);
  const checking = write !== undefined && !saving && (last?.key !== key || last.overview !== overview);

  function record(answer: Answer<WriteResult>): void {
    setLast((before) => {
      const firstReview = before?.key === key ? before.firstReview : undefined;
      return { key, overview, answer, firstReview: firstReview ?? answer.value?.review };
    });
    // That brings up the page that asks for a token.
    if (answer.problem?.status === 401) void reload();
  }

  async function finish(saved: Success<WriteResult>, onSaved: OnSaved): Promise<void> {
    setSaving(true);
    setLost(undefined);
    await onSaved(saved);
    setLast(undefined);
    setSaving(false);
  }

  const retry = (): void => setLast((before) => before && { ...before, overview: undefined });

  useEffect(() => {
    if (!write) return setLast(undefined);
    if (!checking) return;
    const controller = new AbortController();
    const { signal } = controller;
    const timer = setTimeout(async () => {
      const answer = await sendWrite(write, { dryRun: true, allowEmpty, partial, signal });
      // A save that went through makes the same write fail.
      const saved = lost && answer.problem && (await findSaved(lost.write, lost.reviewed));
      if (signal.aborted) return;
      if (saved) await finish(saved, lost.onSaved);
      else record(answer);
    }, TYPING_PAUSE_MS);
    return () => {
      clearTimeout(timer);
      controller.abort();
    };
  }, [key, overview, checking]);

  const answer = write && last?.answer;
  const ready = !checking && !saving && answer?.value !== undefined;
  return {
    answer,
    checking,
    saving,
    ready,
    revised: last?.key === key && answer?.value !== undefined && answer.value.review !== last.firstReview,
    unanswered: lost !== undefined,
    retry,
    allowEmpty: (clusters) => setAllowEmpty([...allowEmpty, ...clusters]),
    allowPartial: () => setPartial(true),
    async save(onSaved) {
      if (!write || !ready) return;
      setSaving(true);
      const reviewed = answer.value;
      const saved = await sendWrite(write, { dryRun: false, allowEmpty, partial, review: reviewed.review });
      if (!saved.problem) return finish(saved, onSaved);
      if (isUnanswered(saved.problem)) {
        setLost({ write, reviewed, onSaved });
        retry();
      } else if (saved.problem.status === 412) {
        // The config has changed. A new dry run tells whether it was this resource or only its diff.
        await reload();
        retry();
      } else record(saved);
      setSaving(false);
    },
  };
}

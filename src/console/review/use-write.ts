import { useEffect, useState } from 'preact/hooks';
import type { WriteResult } from '../../server/types';
import { sendWrite, type Answer, type Write } from '../api';

const TYPING_PAUSE_MS = 200;

export interface PendingWrite {
  /** The last answer, which is for an earlier version of the write while `checking`. */
  readonly answer?: Answer<WriteResult>;
  readonly checking: boolean;
  readonly saving: boolean;
  /** The dry run of this very write has passed, and so its diff is on the page. */
  readonly ready: boolean;
  retry(): void;
  allowEmpty(clusters: readonly string[]): void;
  allowPartial(): void;
  /** Does nothing unless `ready`. */
  save(onSaved: (result: WriteResult) => Promise<void>): Promise<void>;
}

/** Dry-runs a write whenever it changes, and lets it be saved only once that has passed. */
export function useWrite(write: Write | undefined): PendingWrite {
  const [last, setLast] = useState<{ key: string; answer: Answer<WriteResult> }>();
  const [allowEmpty, setAllowEmpty] = useState<readonly string[]>([]);
  const [partial, setPartial] = useState(false);
  const [attempt, setAttempt] = useState(0);
  const [saving, setSaving] = useState(false);
  const key = JSON.stringify([write, allowEmpty, partial, attempt]);

  useEffect(() => {
    if (!write) return setLast(undefined);
    const controller = new AbortController();
    const timer = setTimeout(async () => {
      const answer = await sendWrite(write, { dryRun: true, allowEmpty, partial, signal: controller.signal });
      if (!controller.signal.aborted) setLast({ key, answer });
    }, TYPING_PAUSE_MS);
    return () => {
      clearTimeout(timer);
      controller.abort();
    };
  }, [key]);

  const answer = write && last?.answer;
  const checking = write !== undefined && last?.key !== key;
  const ready = !checking && !saving && answer?.value !== undefined;
  return {
    answer,
    checking,
    saving,
    ready,
    retry: () => setAttempt(attempt + 1),
    allowEmpty: (clusters) => setAllowEmpty([...allowEmpty, ...clusters]),
    allowPartial: () => setPartial(true),
    async save(onSaved) {
      if (!write || !ready) return;
      setSaving(true);
      const saved = await sendWrite(write, { dryRun: false, allowEmpty, partial });
      if (saved.problem) setLast({ key, answer: saved });
      else await onSaved(saved.value);
      setSaving(false);
    },
  };
}

import { useCallback, useEffect, useRef, useState } from 'preact/hooks';
import type { ProblemDetails } from '../../server/types';
import type { Answer } from '../api';

interface Loaded<T> {
  /** The last good answer, which outlives a reload that fails. */
  readonly value?: T;
  readonly etag?: string;
  readonly problem?: ProblemDetails;
  readonly reload: () => Promise<void>;
}

/** Loads at first and whenever `inputs` change. Of answers that overlap, only the latest counts. */
export function useLoaded<T>(load: () => Promise<Answer<T>>, inputs: readonly unknown[]): Loaded<T> {
  const [state, setState] = useState<Omit<Loaded<T>, 'reload'>>({});
  const latest = useRef(0);

  const reload = useCallback(async () => {
    const turn = ++latest.current;
    const answer = await load();
    if (turn !== latest.current) return;
    setState((last) => (answer.problem ? { ...last, problem: answer.problem } : answer));
  }, inputs);

  useEffect(() => void reload(), [reload]);
  return { ...state, reload };
}

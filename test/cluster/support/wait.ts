import { setTimeout as sleep } from 'node:timers/promises';

/** Retries until `attempt` stops throwing, since controllers act in their own time. */
export async function eventually<T>(
  attempt: () => T | Promise<T>,
  timeoutMs = 120_000,
  longestPauseMs = 1000,
): Promise<T> {
  const deadline = Date.now() + timeoutMs;
  for (let pause = 25; ; pause = Math.min(pause * 2, longestPauseMs)) {
    try {
      return await attempt();
    } catch (error) {
      if (Date.now() > deadline) throw error;
    }
    await sleep(pause);
  }
}

/** `items.map(work)` with a few in flight at a time. Results keep their order. */
export async function inParallel<T, R>(
  items: readonly T[],
  work: (item: T, index: number) => Promise<R>,
): Promise<R[]> {
  const results: R[] = [];
  const queue = items.entries();
  const worker = async () => {
    for (const [index, item] of queue) results[index] = await work(item, index);
  };
  await Promise.all(Array.from({ length: 8 }, worker));
  return results;
}

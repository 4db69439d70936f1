import { own, type StringMap } from '../values/json';

/** Argo CD applies a wave only when all earlier ones are healthy. An object without this is in wave 0. */
export const SYNC_WAVE = 'argocd.argoproj.io/sync-wave';

export function syncWaveIn(annotations: StringMap | undefined): number | undefined {
  const written = own(annotations, SYNC_WAVE);
  return written !== undefined && /^[-+]?\d+$/.test(written) ? Number(written) : undefined;
}

import { setFlagsFromString } from 'node:v8';

/**
 * Node.js 20 optimises a function as soon as it is warm, which in a run of about a second costs more CPU than it
 * saves. Other versions lack these flags, and would complain of them.
 */
export function tuneEngine(): void {
  if (!process.versions.v8.startsWith('11.3.')) return;
  for (const flag of (process.env.VF ?? '--interrupt-budget=1000000').split(' ')) setFlagsFromString(flag);
}

import type { Io } from '../../src/cli/io';
import { run } from '../../src/cli/run';

export interface CliOptions {
  stdin?: string | Buffer;
  env?: Record<string, string>;
  isTTY?: boolean;
  untilStopped?: Promise<void>;
  /** Sees both streams as they are written, for commands that keep running. */
  onOutput?: (text: string) => void;
}

/** Runs `berth` in this process. */
export async function berth(cwd: string, args: string[], options: CliOptions = {}) {
  const output = { stdout: '', stderr: '' };
  const stream = (name: keyof typeof output) => ({
    isTTY: options.isTTY,
    write(text: string) {
      output[name] += text;
      options.onOutput?.(text);
    },
  });
  const io: Io = {
    cwd,
    env: options.env ?? {},
    stdout: stream('stdout'),
    stderr: stream('stderr'),
    readStdin: async () => Buffer.from(options.stdin ?? ''),
    untilStopped: () => options.untilStopped ?? Promise.resolve(),
  };
  const status = await run(args, io);
  return { status, ...output };
}

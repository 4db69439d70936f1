import fs from 'node:fs';

const WRITING_CALLS = [
  'copyFileSync',
  'fsyncSync',
  'linkSync',
  'mkdirSync',
  'mkdtempSync',
  'renameSync',
  'writeFileSync',
] as const;

afterEach(() => jest.restoreAllMocks());

export function systemError(code: string): Error {
  return Object.assign(new Error(`${code}: injected`), { code });
}

/** Calls `before` ahead of each file system call that creates or moves something. It may throw in the call's place. */
export function interceptWrites(before: (call: string, args: any[]) => void): () => void {
  let nested = false;
  const spies = WRITING_CALLS.map((call) => {
    const real = fs[call] as (...args: unknown[]) => unknown;
    return jest.spyOn(fs, call).mockImplementation(((...args: unknown[]) => {
      if (nested) return real(...args);
      nested = true;
      try {
        before(call, args);
        return real(...args);
      } finally {
        nested = false;
      }
    }) as any);
  });
  return () => spies.forEach((spy) => spy.mockRestore());
}

/** Every file's text, and every folder, so that an empty one counts as a change. */
export function snapshot(dir: string): Record<string, string> {
  const names = (fs.readdirSync(dir, { recursive: true }) as string[]).sort();
  return Object.fromEntries(
    names.map((name) => {
      const file = `${dir}/${name}`;
      return [name, fs.lstatSync(file).isFile() ? fs.readFileSync(file, 'latin1') : '(not a file)'];
    }),
  );
}

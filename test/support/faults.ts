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

const NOBODY = 65534;

/**
 * Runs `work` with these modes on paths in `dir`. Modes do not bind root, so root becomes another user meanwhile.
 * That user may not be able to read this repository: run the same command once before, to load its code.
 */
export async function asOrdinaryUser<T>(
  dir: string,
  modes: Record<string, number>,
  work: () => Promise<T>,
): Promise<T> {
  const isRoot = process.geteuid?.() === 0;
  if (isRoot)
    for (const name of ['', ...Object.keys(snapshot(dir))]) fs.lchownSync(`${dir}/${name}`, NOBODY, NOBODY);
  for (const [name, mode] of Object.entries(modes)) fs.chmodSync(`${dir}/${name}`, mode);
  if (isRoot) process.seteuid!(NOBODY);
  try {
    return await work();
  } finally {
    if (isRoot) process.seteuid!(0);
    for (const name of Object.keys(modes)) fs.chmodSync(`${dir}/${name}`, 0o755);
  }
}

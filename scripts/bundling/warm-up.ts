// Runs a synth of the example fleet, so that the saved bytecode covers what a real run needs.
import fs from 'node:fs';
import os from 'node:os';
import path from 'node:path';
import { saveBytecode } from './bytecode';

void saveBytecode(process.argv[2] as string, async ({ startCommand }) => {
  const out = fs.mkdtempSync(path.join(os.tmpdir(), 'berth-build-'));
  try {
    // A broken example must not stop the build, which is needed to find out what is wrong with it.
    for (const command of ['synth', 'check']) await startCommand([command, '--out', out]);
    process.exitCode = 0;
  } finally {
    fs.rmSync(out, { recursive: true });
  }
});

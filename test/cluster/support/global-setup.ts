import fs from 'node:fs';
import os from 'node:os';
import path from 'node:path';

/** Makes the folder for the run's shared control planes. Each starts only when a test file asks for it. */
export default function setup(): void {
  process.env.SHARED_CONTROL_PLANES = fs.mkdtempSync(path.join(os.tmpdir(), 'berth-control-planes-'));
}

import fs from 'node:fs';
import path from 'node:path';
import { stopControlPlane } from './control-plane';

export default async function teardown(): Promise<void> {
  const folder = process.env.SHARED_CONTROL_PLANES!;
  for (const name of fs.readdirSync(folder)) await stopControlPlane(path.join(folder, name));
  if (fs.readdirSync(folder).length === 0) fs.rmdirSync(folder);
}

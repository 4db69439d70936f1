// Loaded with `node --require`. Kills its own process at the KILL_AT-th change to the disk, which a timer would
// rarely hit: writing is a small part of a run. Without KILL_AT it lists the changes.
const fs = require('node:fs');

const CALLS = [
  'writeFile',
  'copyFile',
  'fsync',
  'link',
  'mkdir',
  'mkdtemp',
  'rename',
  'rm',
  'rmdir',
  'unlink',
];
const steps = [];

for (const name of CALLS.map((call) => `${call}Sync`)) {
  const real = fs[name];
  fs[name] = (target, ...rest) => {
    if (steps.push(name) === Number(process.env.KILL_AT)) {
      if (name === 'writeFileSync') real(target, rest[0].slice(0, rest[0].length / 2));
      process.kill(process.pid, 'SIGKILL');
    }
    return real(target, ...rest);
  };
}

process.on('exit', () => fs.writeSync(2, `\nsteps: ${steps.join()}\n`));

// Loaded with `node --require`, so that the command takes its pipes for a terminal.
process.stdout.isTTY = process.stderr.isTTY = true;

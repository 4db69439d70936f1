const os = require('node:os');
require('./scripts/list-rules');

/** The default suite needs no cluster, browser or registry; the other suites extend this config. */
module.exports = {
  rootDir: __dirname,
  roots: ['<rootDir>/test'],
  testMatch: ['**/*.test.ts'],
  testPathIgnorePatterns: ['<rootDir>/test/(cluster|browser|package)/'],
  transform: { '\\.tsx?$': '<rootDir>/test/support/transform.js' },
  testTimeout: 120_000,
  // Jest leaves one core free, which on two cores is half of them.
  maxWorkers: Math.max(2, os.availableParallelism() - 1),
};

const base = require('../../jest.config');

/** Tests against real control planes. Each of those keeps a core busy, so only two files run at a time. */
module.exports = {
  ...base,
  roots: ['<rootDir>/test/cluster'],
  testPathIgnorePatterns: [],
  testEnvironment: 'node',
  testTimeout: 600_000,
  maxWorkers: 2,
  globalSetup: '<rootDir>/test/cluster/support/global-setup.ts',
  globalTeardown: '<rootDir>/test/cluster/support/global-teardown.ts',
};

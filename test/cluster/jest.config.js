const base = require('../../jest.config');

/** Tests against a real control plane. Each file starts its own, so none sees another's objects. */
module.exports = {
  ...base,
  roots: ['<rootDir>/test/cluster'],
  testPathIgnorePatterns: [],
  testTimeout: 600_000,
};

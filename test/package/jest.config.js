/** Installs the package as users do, so it needs Git and the npm registry for the dependencies. */
module.exports = {
  ...require('../../jest.config'),
  roots: [__dirname],
  testPathIgnorePatterns: [],
  testEnvironment: 'node',
  testTimeout: 900_000,
};

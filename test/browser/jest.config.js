/** The console in real Chromium, against the real server. It needs `npm run build` first. */
module.exports = {
  ...require('../../jest.config'),
  roots: ['<rootDir>/test/browser'],
  testPathIgnorePatterns: [],
  testEnvironment: 'node',
};

import fs from 'node:fs';
import path from 'node:path';
import type { Plugin } from 'esbuild';

/** cdk8s, constructs and commander load these at once, for features that most runs never use. */
export const deferHeavyImports: Plugin = {
  name: 'defer-heavy-imports',
  setup(build) {
    build.onResolve(
      { filter: /^(node:)?(yaml|crypto|child_process|fast-json-patch)$/ },
      ({ path: id, importer, resolveDir }) =>
        /node_modules[\\/](cdk8s|constructs|commander)[\\/]lib/.test(importer)
          ? { path: id, namespace: 'deferred', pluginData: resolveDir }
          : undefined,
    );
    build.onLoad({ filter: /./, namespace: 'deferred' }, ({ path: id, pluginData }) => {
      const member = `require('${id}')[key]`;
      // cdk8s takes hold of spawnSync as it loads, so there even the lookup must wait for the call.
      const deferred = id.endsWith('child_process') ? `((...args) => ${member}(...args))` : member;
      return {
        resolveDir: pluginData as string,
        contents: `module.exports = new Proxy({}, { get: (_, key) => key === '__esModule' || ${deferred} });`,
      };
    });
  },
};

/** Berth words its own messages, so zod's sixty translations are dead weight. */
export const englishZod: Plugin = {
  name: 'english-zod',
  setup(build) {
    build.onLoad({ filter: /zod[\\/]v4[\\/]locales[\\/]index\.js$/ }, () => ({
      contents: "export { default as en } from './en.js';",
    }));
  },
};

/**
 * On Node.js 20, an object literal that opens with a spread gets a new hidden class each time. The parser's state
 * is one, which makes every file parse three times slower. A plain key in front cures it, and changes no value.
 */
export const steadyYamlParser: Plugin = {
  name: 'steady-yaml-parser',
  setup(build) {
    build.onLoad({ filter: /js-yaml\.mjs$/ }, ({ path: file }) => ({
      contents: fs
        .readFileSync(file, 'utf8')
        .replace(/const state = \{(?=\s*\.\.\.DEFAULT_PARSER_OPTIONS)/, '$& filename: "",'),
    }));
  },
};

/** Makes the two entry points start the bundle in place of the source. */
export const throughLoader: Plugin = {
  name: 'through-loader',
  setup(build) {
    build.onResolve({ filter: /^\.\/cli\/process$/ }, () => ({ path: path.join(__dirname, 'loader.ts') }));
  },
};

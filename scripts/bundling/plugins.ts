import fs from 'node:fs/promises';
import path from 'node:path';
import type { Plugin } from 'esbuild';

/** Only CRDs, charts, manifests and `berth init` need these. Each is a bundle of its own, so the command needs no node_modules. */
export const SELDOM_NEEDED: readonly string[] = ['ajv', 'js-yaml-4', 're2js', 'tar'];

/** These load `yaml` or `crypto` as they start, but use them only if extend.js asks. The bundle loads them then. */
const EAGER_LIBRARIES = /node_modules[\\/](cdk8s|constructs)[\\/]/;

export const besideTheBundle: Plugin = {
  name: 'beside-the-bundle',
  setup(build) {
    build.onResolve({ filter: new RegExp(`^(${SELDOM_NEEDED.join('|')})$`) }, ({ path: name }) => ({
      path: `./${name}.js`,
      external: true,
    }));
    build.onResolve({ filter: /^(yaml|crypto)$/ }, ({ path: name, importer }) =>
      EAGER_LIBRARIES.test(importer)
        ? { path: name === 'yaml' ? './cdk8s-yaml.js' : name, namespace: 'on-first-use' }
        : undefined,
    );
    build.onLoad({ filter: /./, namespace: 'on-first-use' }, ({ path: name }) => ({
      contents: `module.exports = new Proxy({}, { get: (_, key) => key === '__esModule' || require('${name}')[key] });`,
    }));
    build.onResolve({ filter: /^\.\/cdk8s-yaml\.js$/ }, () => ({ external: true }));
    build.onResolve({ filter: /^\.\/engine$/ }, ({ resolveDir }) =>
      path.basename(resolveDir) === 'cel' ? { path: './cel.js', external: true } : undefined,
    );
  },
};

/** esbuild copies a module of Node.js for each file that imports it, and most files import these two. */
export const importedOnce: Plugin = {
  name: 'imported-once',
  setup(build) {
    build.onResolve({ filter: /^node:(fs|path)$/ }, ({ path: name, kind, namespace }) =>
      kind === 'import-statement' && namespace === 'file' ? { path: name, namespace: 'once' } : undefined,
    );
    build.onLoad({ filter: /./, namespace: 'once' }, ({ path: name }) => ({
      contents: `export { default } from '${name}';`,
    }));
  },
};

/** The server's libraries bring all of zod with them. The loader starts `berth serve` from a bundle that has them. */
export const withoutServer: Plugin = {
  name: 'without-server',
  setup(build) {
    build.onResolve({ filter: /\/server\/start$/ }, () => ({ external: true }));
  },
};

const OF_OTHER_COMMANDS = /cli[\\/](commands[\\/](?!synth)[\w-]+|manifest-flags)\.ts$/;
const LAZY_IMPORT = /const (\{.*\}) = await import\(('.*')\);/g;

/**
 * Leaves out the work of every other command, and imports that of `berth synth` at once. esbuild wraps all that is
 * imported lazily in functions, which Node.js compiles anew in each run.
 */
export const synthOnly: Plugin = {
  name: 'synth-only',
  setup(build) {
    build.onLoad(
      { filter: /cli[\\/](process|command|synth-modes|commands[\\/]synth)\.ts$/ },
      async (file) => {
        const text = await fs.readFile(file.path, 'utf8');
        const imports = [...text.matchAll(LAZY_IMPORT)].map(
          ([, names, from]) => `import ${names} from ${from};`,
        );
        return { contents: imports.join('') + text.replace(LAZY_IMPORT, ''), loader: 'ts' };
      },
    );
    build.onResolve({ filter: /^\./ }, ({ kind, importer }) =>
      kind === 'dynamic-import' && OF_OTHER_COMMANDS.test(importer) ? { external: true } : undefined,
    );
  },
};

/** Makes the two entry points start the bundle in place of the source. */
export const throughLoader: Plugin = {
  name: 'through-loader',
  setup(build) {
    build.onResolve({ filter: /^\.\/apps\/cli\/process$/ }, () => ({
      path: path.join(__dirname, 'loader.ts'),
    }));
  },
};

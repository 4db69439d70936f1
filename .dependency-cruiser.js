// A folder may import only from the folders before it. docs/architecture.md says what each is for.
const LAYERS = [
  'diagnostics',
  'values',
  'kubernetes',
  'fields',
  'cluster',
  'scheduling',
  'checks',
  'diff',
  'schemas',
  'config',
  'manifests',
  'helm',
  'routing',
  'constructs',
  'output',
  'git',
  'pipeline',
  'editing',
  'scaffold',
  'library',
  'importer',
  'server',
  'cli',
  'console',
];

module.exports = {
  forbidden: [
    ...LAYERS.slice(0, -1).map((layer, index) => ({
      name: `${layer}-imports-only-earlier-layers`,
      severity: 'error',
      from: { path: `^src/${layer}/` },
      to: { path: `^src/((${LAYERS.slice(index + 1).join('|')})/|[^/]+$)` },
    })),
    {
      name: 'console-imports-only-types',
      severity: 'error',
      from: { path: '^src/console/' },
      to: { path: '^src/(?!console/)', dependencyTypesNot: ['type-only'] },
    },
    {
      name: 'no-cycles',
      severity: 'error',
      from: {},
      to: { circular: true },
    },
    { name: 'no-unresolved', severity: 'error', from: {}, to: { couldNotResolve: true } },
  ],
  options: {
    doNotFollow: { path: 'node_modules' },
    tsPreCompilationDeps: true,
    tsConfig: { fileName: 'tsconfig.json' },
    enhancedResolveOptions: {
      exportsFields: ['exports'],
      conditionNames: ['require', 'import', 'node', 'types', 'default'],
    },
  },
};

import { severityOf, type Code } from '../codes';
import type { Diagnostic } from '../finding';
import { fullText } from './full-text';

const DESCRIPTIONS: Readonly<Record<Code, string>> = {
  syntax: 'A file cannot be read as YAML or JSON.',
  'unknown-field': 'A key is not part of the schema.',
  'invalid-value': 'A value is missing or not allowed.',
  duplicate: 'Two things have one name.',
  'unknown-reference': 'A cluster, slug or file does not exist.',
  'limit-exceeded': 'A file or object is past a limit.',
  'unknown-node-pool': 'A cluster has no node pool of this name.',
  'unroutable-task': 'No runner matches a task.',
  'pdb-unsatisfiable': 'A disruption budget asks for more pods than there can be.',
  'selector-overlap': 'Two Deployments or two disruption budgets select the same pods.',
  'taint-not-tolerated': 'A pod does not tolerate a taint of its node pool.',
  'pod-exceeds-node': 'A pod requests more than a node has.',
  'pool-over-capacity': 'The pods of a node pool do not fit on its nodes.',
  'pdb-blocks-drain': 'A disruption budget allows no eviction.',
  'rollout-cannot-surge': 'A rolling update has no room for a new pod.',
  'rolling-with-rwo-volume': 'A rolling update needs a ReadWriteOnce volume in two pods at once.',
  'probe-port-unknown': 'A probe names a port that its container does not have.',
  'autoscaler-over-capacity': "An autoscaler's maximum does not fit on its node pool.",
  'autoscaler-without-request': 'An autoscaler has no CPU request to measure against.',
  'pool-without-selector': 'A node pool does not pin its pods.',
  'unlikely-quantity': 'A request or limit seems to have the wrong unit.',
  'secret-in-git': 'A secret value is written to Git.',
  'application-too-large': "A cluster's manifests near the limit of an Argo CD Application.",
  'foreign-file': 'The output folder holds a file that Berth did not write.',
  'shadowed-by-override': 'An override hides a change on some cluster.',
};

/** A SARIF 2.1.0 log, as GitHub code scanning and editors read it. */
export function sarifLog(diagnostics: readonly Diagnostic[]): object {
  const codes = [...new Set(diagnostics.map((diagnostic) => diagnostic.code))].sort();
  const rules = codes.map((id) => ({
    id,
    shortDescription: { text: DESCRIPTIONS[id] },
    defaultConfiguration: { level: severityOf(id) },
  }));
  const results = diagnostics.map((diagnostic) => ({
    ruleId: diagnostic.code,
    ruleIndex: codes.indexOf(diagnostic.code),
    level: diagnostic.severity,
    message: { text: fullText(diagnostic) },
    locations: [
      {
        physicalLocation: {
          artifactLocation: { uri: diagnostic.file.split('/').map(encodeURIComponent).join('/') },
          region: { startLine: diagnostic.line, startColumn: diagnostic.column },
        },
      },
    ],
  }));
  return {
    $schema: 'https://json.schemastore.org/sarif-2.1.0.json',
    version: '2.1.0',
    runs: [{ tool: { driver: { name: 'berth', rules } }, columnKind: 'utf16CodeUnits', results }],
  };
}

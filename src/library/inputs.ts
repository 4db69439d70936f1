import { readDocument, type ConfigOf, type DocumentKind, type Placed } from '../config/documents';
import { toDiagnostics } from '../diagnostics/collect';
import { hasErrors, type Diagnostic, type Finding } from '../diagnostics/finding';
import { placeInFile } from '../diagnostics/place';
import type { ClusterConfig } from '../model/cluster';

const NO_CLUSTER: ClusterConfig = { name: 'default' };

/** Reads a prop as the CLI reads a document. `prop` stands in for the file in messages. */
export function placed<K extends DocumentKind>(kind: K, value: unknown, prop: string): Placed<ConfigOf<K>> {
  const reading = readDocument(kind, value, placeInFile(prop));
  throwOnErrors(reading.findings);
  return reading.placed as Placed<ConfigOf<K>>;
}

/** A construct writes its own objects only, so the cluster's Namespaces and GitOps objects are left out. */
export function placedCluster(cluster: ClusterConfig = NO_CLUSTER): Placed<ClusterConfig> {
  const read = placed('Cluster', cluster, 'cluster');
  return { ...read, value: { ...read.value, createNamespaces: false, gitops: undefined } };
}

/** Gives the warnings, as text. */
export function throwOnErrors(findings: readonly Finding[]): string[] {
  const diagnostics = toDiagnostics(findings);
  if (hasErrors(diagnostics)) throw new Error(errorsIn(diagnostics).join('\n'));
  return diagnostics.map(describe);
}

export function errorsIn(diagnostics: readonly Diagnostic[]): string[] {
  return diagnostics.filter(({ severity }) => severity === 'error').map(describe);
}

function describe({ code, file, path, message, hint }: Diagnostic): string {
  return `${code} at ${[file, path].filter(Boolean).join('.')}: ${message}${hint ? `\n${hint}` : ''}`;
}

import type { ResolvedTable } from '../../routing/table';
import type { KubeObject } from '../../values/object';
import { metadataFor } from './metadata';

/** One runner or route on each line, so that a changed route is a changed line. */
export function routingConfigMap({ name, namespace, runners, routes }: ResolvedTable): KubeObject {
  const runnerRows = runners.map((runner) => ({
    name: runner.name,
    labels: runner.labels,
    kinds: runner.kinds,
  }));
  const routeRows = routes.map(({ task, runner }) => ({
    task: task.name,
    kind: task.kind,
    runnerSelector: task.runnerSelector,
    runner: runner?.name ?? null,
  }));
  return {
    apiVersion: 'v1',
    kind: 'ConfigMap',
    metadata: { ...metadataFor(name, namespace), name: `${name}-routing` },
    data: { 'routing.json': `{\n  "runners": ${lines(runnerRows)},\n  "routes": ${lines(routeRows)}\n}\n` },
  };
}

function lines(rows: readonly object[]): string {
  return rows.length === 0 ? '[]' : `[\n${rows.map((row) => `    ${JSON.stringify(row)}`).join(',\n')}\n  ]`;
}

/** Reads the API server that kubectl points at, for the scripts that generate what Berth knows of Kubernetes. */
import { execFileSync } from 'node:child_process';
import path from 'node:path';

export interface Definition {
  type?: string;
  format?: string;
  description?: string;
  $ref?: string;
  enum?: string[];
  items?: Definition;
  additionalProperties?: Definition;
  properties?: Record<string, Definition>;
  required?: string[];
  'x-kubernetes-list-type'?: string;
  'x-kubernetes-list-map-keys'?: string[];
  'x-kubernetes-group-version-kind'?: { group: string; version: string; kind: string }[];
}

export interface ServedKind {
  apiVersion: string;
  kind: string;
  namespaced: boolean;
}

export function getText(url: string): string {
  return execFileSync('kubectl', ['get', '--raw', url], { encoding: 'utf8', maxBuffer: 2 ** 26 });
}

function get<T>(url: string): T {
  return JSON.parse(getText(url)) as T;
}

/** As `1.34`. */
export function versionOf(): string {
  const { major, minor } = get<{ major: string; minor: string }>('/version');
  return `${major}.${minor}`;
}

export function readDefinitions(): Record<string, Definition> {
  return get<{ definitions: Record<string, Definition> }>('/openapi/v2').definitions;
}

/** All that can be applied, each kind's preferred version first. */
export function servedKinds(): ServedKind[] {
  const { groups } = get<{ groups: { versions: { groupVersion: string }[] }[] }>('/apis');
  const apiVersions = ['v1', ...groups.flatMap((group) => group.versions.map((each) => each.groupVersion))];
  return apiVersions.flatMap((apiVersion) => {
    const { resources } = get<{
      resources: { name: string; kind: string; namespaced: boolean; verbs: string[] }[];
    }>(apiVersion === 'v1' ? '/api/v1' : `/apis/${apiVersion}`);
    return resources
      .filter(({ name, verbs }) => !name.includes('/') && verbs.includes('patch'))
      .map(({ kind, namespaced }) => ({ apiVersion, kind, namespaced }));
  });
}

export function definitionOf(
  definitions: Record<string, Definition>,
  apiVersion: string,
  kind: string,
): string {
  for (const [id, definition] of Object.entries(definitions)) {
    for (const each of definition['x-kubernetes-group-version-kind'] ?? []) {
      if (each.kind === kind && path.posix.join(each.group, each.version) === apiVersion) return id;
    }
  }
  throw new Error(`The server's OpenAPI document has no ${apiVersion} ${kind}.`);
}

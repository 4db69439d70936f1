import type { Overview, ProblemDetails, ResourceDocument, TableRouting, WriteResult } from '../server/types';
import type { JsonObject } from '../values/json';
import { currentToken } from './state/token';

/** A request never throws: whatever goes wrong is a problem, with status 0 if no answer came. */
export type Answer<T> =
  | { readonly value: T; readonly etag?: string; readonly problem?: undefined }
  | { readonly value?: undefined; readonly etag?: undefined; readonly problem: ProblemDetails };

export interface Write {
  readonly method: 'POST' | 'PATCH' | 'DELETE';
  readonly slug?: string;
  readonly override?: string;
  readonly body?: JsonObject;
  readonly etag?: string;
}

interface WriteOptions {
  readonly dryRun: boolean;
  readonly allowEmpty: readonly string[];
  readonly partial: boolean;
  readonly signal?: AbortSignal;
}

type Query = Readonly<Record<string, string | undefined>>;

export function getOverview(): Promise<Answer<Overview>> {
  return send('overview');
}

export function getRouting(query: Query = {}): Promise<Answer<TableRouting[]>> {
  return send('routing', query);
}

export function getResource(slug: string): Promise<Answer<ResourceDocument>> {
  return send(resourcePath(slug));
}

export function sendWrite(write: Write, options: WriteOptions): Promise<Answer<WriteResult>> {
  const { method, slug, override, body, etag } = write;
  const query = {
    override,
    dryRun: options.dryRun ? 'true' : undefined,
    allowEmpty: options.allowEmpty.join(','),
    partial: options.partial ? 'true' : undefined,
  };
  return send(slug === undefined ? 'resources' : resourcePath(slug), query, {
    method,
    signal: options.signal,
    body: body && JSON.stringify(body),
    headers: { ...(body && { 'Content-Type': 'application/json' }), ...(etag && { 'If-Match': etag }) },
  });
}

function resourcePath(slug: string): string {
  return `resources/${encodeURIComponent(slug)}`;
}

async function send<T>(path: string, query: Query = {}, init: RequestInit = {}): Promise<Answer<T>> {
  const url = new URL(path, location.href);
  for (const [name, value] of Object.entries(query)) if (value) url.searchParams.set(name, value);

  const token = currentToken();
  // fetch throws on a header that is not plain text, which would read as a server that is down.
  if (token === undefined || /[^ -~]/.test(token)) return failed(401, 'The console needs a token.');

  const headers = { ...init.headers, Authorization: `Bearer ${token}` };
  const response = await fetch(url, { ...init, headers, cache: 'no-store' }).catch(() => undefined);
  if (!response) return failed(0, 'The server did not answer.', 'Check that berth serve is still running.');

  const body: unknown = await response.json().catch(() => undefined);
  if (response.ok && body !== undefined) {
    return { value: body as T, etag: response.headers.get('ETag') ?? undefined };
  }
  if (isProblem(body)) return { problem: body };
  return failed(response.status, `The server's answer (${response.status}) could not be read.`);
}

function isProblem(body: unknown): body is ProblemDetails {
  return typeof body === 'object' && body !== null && 'detail' in body && 'diagnostics' in body;
}

function failed(status: number, detail: string, hint?: string): Answer<never> {
  return { problem: { type: 'about:blank', title: detail, status, detail, hint, diagnostics: [] } };
}

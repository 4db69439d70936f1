import fs from 'node:fs';
import https from 'node:https';
import path from 'node:path';
import { findTool, runTool, type ToolResult } from './tools';

/** Enough of an object to find it. A whole object will do. */
export interface Ref {
  apiVersion: string;
  kind: string;
  metadata?: { name?: string; namespace?: string };
}

export interface Answer {
  status: number;
  ok: boolean;
  body: any;
  /** The server's warning headers. */
  warnings: string[];
}

interface ApiResource {
  name: string;
  kind: string;
  namespaced: boolean;
}

export function ref(apiVersion: string, kind: string, namespace?: string, name?: string): Ref {
  return { apiVersion, kind, metadata: { namespace, name } };
}

/** The body of an answer that must have been a success. */
export function bodyOf(answer: Answer): any {
  if (!answer.ok) throw new Error(`${answer.status}: ${answer.body?.message ?? answer.body}`);
  return answer.body;
}

/** Talks to the control plane in `dir`, and to no other. Direct requests are far quicker than kubectl. */
export class Cluster {
  private connection?: { server: string; token: string; agent: https.Agent };
  private readonly resources = new Map<string, ApiResource[]>();

  constructor(readonly dir: string) {}

  kubectl(args: string[], stdin?: string): Promise<ToolResult> {
    const own = [`--kubeconfig=${this.dir}/kubeconfig`, `--cache-dir=${this.dir}/cache`];
    return runTool(findTool('kubectl'), [...own, ...args], { stdin });
  }

  /** A string body is sent as it is. A refusal is an answer, not an error. */
  request(method: string, url: string, body?: unknown, type = 'application/json'): Promise<Answer> {
    const { server, token, agent } = (this.connection ??= this.connect());
    const payload = body === undefined || typeof body === 'string' ? body : JSON.stringify(body);
    const headers = {
      authorization: `Bearer ${token}`,
      'content-type': type,
      'content-length': Buffer.byteLength(payload ?? ''),
    };
    return new Promise((resolve, reject) => {
      const request = https.request(server + url, { method, agent, headers }, (response) => {
        let text = '';
        response.setEncoding('utf8').on('data', (chunk) => (text += chunk));
        response.on('error', reject).on('end', () =>
          resolve({
            status: response.statusCode!,
            ok: response.statusCode! < 300,
            body: response.headers['content-type']?.includes('json') ? JSON.parse(text) : text,
            warnings: response.headersDistinct.warning ?? [],
          }),
        );
      });
      request.on('error', reject).end(payload);
    });
  }

  /** Server-side apply with strict validation and forced ownership. `text` is the object as YAML. */
  async apply(object: Ref, options: { dryRun?: boolean; manager?: string; text?: string } = {}) {
    const query = `fieldManager=${options.manager ?? 'test'}&force=true&fieldValidation=Strict`;
    const url = `${await this.urlOf(object)}?${query}${options.dryRun ? '&dryRun=All' : ''}`;
    return this.request('PATCH', url, options.text ?? object, 'application/apply-patch+yaml');
  }

  async create<T extends Ref>(object: T): Promise<any> {
    const url = await this.urlOf(ref(object.apiVersion, object.kind, object.metadata?.namespace));
    return bodyOf(await this.request('POST', `${url}?fieldValidation=Strict`, object));
  }

  /** The live object, or `undefined` if there is none. */
  async get(target: Ref): Promise<any> {
    const answer = await this.request('GET', await this.urlOf(target));
    return answer.status === 404 ? undefined : bodyOf(answer);
  }

  /** Every object of a kind, in one namespace or in all. */
  async list(apiVersion: string, kind: string, namespace?: string): Promise<any[]> {
    const { items } = await this.get(ref(apiVersion, kind, namespace));
    return items.map((item: object) => ({ apiVersion, kind, ...item }));
  }

  async patchStatus(target: Ref, status: object): Promise<Answer> {
    const url = `${await this.urlOf(target)}/status`;
    return this.request('PATCH', url, { status }, 'application/merge-patch+json');
  }

  /** Deletes with no grace period. With no name, deletes every object of the kind. */
  async remove(target: Ref): Promise<void> {
    const options = { gracePeriodSeconds: 0, propagationPolicy: 'Background' };
    const answer = await this.request('DELETE', await this.urlOf(target), options);
    if (answer.status !== 404) bodyOf(answer);
  }

  async urlOf({ apiVersion, kind, metadata }: Ref): Promise<string> {
    const root = `${apiVersion.includes('/') ? '/apis' : '/api'}/${apiVersion}`;
    const find = () => this.resources.get(root)?.find((it) => it.kind === kind && !it.name.includes('/'));
    if (!find()) this.resources.set(root, (await this.request('GET', root)).body.resources);
    const resource = find();
    if (!resource) throw new Error(`The server has no ${kind} in ${apiVersion}.`);
    const scope = resource.namespaced && metadata?.namespace ? ['namespaces', metadata.namespace] : [];
    const steps = [...scope, resource.name, ...(metadata?.name ? [metadata.name] : [])];
    return `${root}/${steps.map(encodeURIComponent).join('/')}`;
  }

  disconnect(): void {
    this.connection?.agent.destroy();
  }

  private connect() {
    const read = (name: string) => fs.readFileSync(path.join(this.dir, name), 'utf8');
    return {
      server: /https:\/\/127\.0\.0\.1:\d+/.exec(read('kubeconfig'))![0],
      token: read('tokens.csv').split(',')[0]!,
      agent: new https.Agent({ keepAlive: true, ca: read('tls.crt') }),
    };
  }
}

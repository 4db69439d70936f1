import type { Construct } from 'constructs';
import { GeneratedObject } from './generated';
import { MANAGED_BY } from './metadata';

export interface NamespaceProps {
  /** The namespace to create. */
  readonly name: string;
}

export class Namespace extends GeneratedObject {
  static readonly kind: string = 'Namespace';

  constructor(scope: Construct, id: string, { name }: NamespaceProps) {
    const metadata = { name, labels: { ...MANAGED_BY } };
    super(scope, id, { metadata }, { apiVersion: 'v1', kind: Namespace.kind, metadata });
  }
}

import type { SourceLocation } from '../../diagnostics/location';
import type { ResourceFields, ResourceSpec } from '../../schemas/resource';

export interface Layer {
  readonly kind: 'defaults' | 'resource' | 'override';
  /** An override's key: a cluster's name, or `label=value`. */
  readonly key?: string;
  readonly fields: ResourceFields;
  readonly location: SourceLocation;
}

/** A resource's layers on one cluster, and what they merge to. */
export interface MergedResource {
  readonly slug: string;
  readonly name: string;
  readonly namespace: string;
  readonly spec: ResourceSpec;
  readonly layers: readonly Layer[];
}

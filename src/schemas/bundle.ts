import { z } from 'zod';
import { ABOUT, AllowSchema, DnsLabelSchema, ObjectsSchema, TargetsSchema } from './common';
import { choice, flag, optional, schemaOf } from './fields';

export const BundleConfigSchema = z.strictObject({
  kind: schemaOf(choice(['Bundle']))
    .optional()
    .describe(ABOUT.kind),
  name: DnsLabelSchema.describe("The name of the bundle's output file."),
  namespace: optional(DnsLabelSchema).describe('For objects that name no namespace. Default: default.'),
  clusters: optional(TargetsSchema).describe(ABOUT.clusters),
  allow: optional(AllowSchema).describe(ABOUT.allow),
  external: optional(schemaOf(flag)).describe(
    'The objects exist on the cluster. The checks count them, and Berth does not write them.',
  ),
  objects: ObjectsSchema.describe('Kubernetes objects that belong to no resource.'),
});

export type BundleConfig = z.output<typeof BundleConfigSchema>;

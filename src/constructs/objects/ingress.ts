import type { k8s } from 'cdk8s-plus-28';
import type { ResolvedResource } from '../../config/resolve/resolve';
import { ingressPort } from '../../schemas/derived';
import type { KubeObject, ObjectMeta } from '../../values/object';
import { annotated } from './metadata';
import { typed } from './typed';

export function ingress({ name, spec }: ResolvedResource, metadata: ObjectMeta): KubeObject {
  const { host, path = '/', className, tlsSecret, annotations } = spec.ingress ?? {};
  const port = ingressPort(spec);
  const backend = { service: { name, port: typeof port === 'string' ? { name: port } : { number: port } } };
  const tls = typed<k8s.IngressTls>({
    hosts: host === undefined ? undefined : [host],
    secretName: tlsSecret,
  });
  return {
    apiVersion: 'networking.k8s.io/v1',
    kind: 'Ingress',
    metadata: annotated(metadata, annotations),
    spec: typed<k8s.IngressSpec>({
      ingressClassName: className,
      tls: tlsSecret === undefined ? undefined : [tls],
      rules: [typed<k8s.IngressRule>({ host, http: { paths: [{ path, pathType: 'Prefix', backend }] } })],
    }),
  };
}

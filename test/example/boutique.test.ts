import path from 'node:path';
import { objectsIn } from '../support/example';
import { describeWithReferenceData, REFERENCE_DATA, ROOT } from '../support/repo';

const WORKLOADS = [
  'adservice',
  'cartservice',
  'checkoutservice',
  'currencyservice',
  'emailservice',
  'frontend',
  'paymentservice',
  'productcatalogservice',
  'recommendationservice',
  'redis-cart',
  'shippingservice',
];

/** What makes a workload the same one, whoever wrote its manifests. */
function essentials(objects: any[], name: string) {
  const find = (kind: string) =>
    objects.find((object) => object.kind === kind && object.metadata.name === name);
  const { containers, volumes, serviceAccountName, terminationGracePeriodSeconds } =
    find('Deployment').spec.template.spec;
  return {
    containers: containers.map(({ name, securityContext, ...container }: any) => container),
    volumes,
    serviceAccountName,
    terminationGracePeriodSeconds,
    hasServiceAccount: find('ServiceAccount') !== undefined,
    servicePorts: find('Service').spec.ports.map(({ port, targetPort }: any) => ({ port, targetPort })),
  };
}

describeWithReferenceData('Online Boutique on prod-eu', () => {
  let upstream: any[];
  beforeAll(() => {
    upstream = objectsIn(path.join(REFERENCE_DATA, 'apps/online-boutique/kubernetes-manifests.yaml'));
  });

  test('has every workload but the load generator', () => {
    const names = upstream.filter(({ kind }) => kind === 'Deployment').map(({ metadata }) => metadata.name);
    expect(names.sort()).toEqual([...WORKLOADS, 'loadgenerator'].sort());
  });

  test.each(WORKLOADS)(
    "%s has upstream's image, env, ports, resources, probes, volumes and account",
    (name) => {
      const ours = objectsIn(path.join(ROOT, `dist/prod-eu/shop/${name}.k8s.yaml`));
      expect(essentials(ours, name)).toEqual(essentials(upstream, name));
    },
  );
});

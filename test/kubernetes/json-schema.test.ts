import Ajv from 'ajv';
import { kubernetesDefinitions } from '../../src/kubernetes/json-schema';
import { VALID_OBJECTS } from '../support/kubernetes';

const isPodSpec = new Ajv({ allowUnionTypes: true }).compile({
  definitions: kubernetesDefinitions(),
  $ref: '#/definitions/k8s.PodSpec',
});

test('an editor accepts every valid pod, and a layer that clears and deletes', () => {
  const pods = VALID_OBJECTS.map((object) => object.spec?.template?.spec).filter(Boolean);
  const layer = { affinity: null, priority: '3', volumes: [{ name: 'a', $patch: 'delete' }] };
  expect([...pods, layer].filter((pod) => !isPodSpec(pod))).toEqual([]);
});

test.each([{ volumse: [] }, { dnsPolicy: 'Mine' }, { containers: [{ ports: [{ containerPort: 'http' }] }] }])(
  'an editor marks %j',
  (pod) => expect(isPodSpec(pod)).toBe(false),
);

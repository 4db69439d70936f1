import { getIn } from '../values/json';
import { oncePer } from '../values/once';
import type { ClusterModel } from './model';
import type { SourcedObject } from './objects';

/** The cluster's CustomResourceDefinitions, by the `group/Kind` that each defines. */
export const definitionsOf = oncePer((model: ClusterModel): ReadonlyMap<string, SourcedObject> => {
  const definitions = new Map<string, SourcedObject>();
  for (const definition of model.ofKind('apiextensions.k8s.io', 'CustomResourceDefinition')) {
    const group = getIn(definition.object, ['spec', 'group']);
    const kind = getIn(definition.object, ['spec', 'names', 'kind']);
    if (typeof group === 'string' && typeof kind === 'string')
      definitions.set(`${group}/${kind}`, definition);
  }
  return definitions;
});

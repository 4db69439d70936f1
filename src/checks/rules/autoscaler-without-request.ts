import type { ClusterModel } from '../../cluster/model';
import { quote } from '../../diagnostics/words';
import { lastingContainers } from '../../kubernetes/pod-template';
import { containerRequests } from '../../scheduling/requests';
import { getIn, type JsonObject } from '../../values/json';
import { mapOf, mapsOf, textOf } from '../../values/loose';
import { defineRule } from '../rule';
import { nameOf, someOf } from '../wording';

/** A metric that is a percentage of requests: of every container's, or of one's. */
interface Utilization {
  readonly resource: string;
  readonly container?: string;
}

export default defineRule({
  code: 'autoscaler-without-request',
  severity: 'warning',
  summary: 'An autoscaler has no CPU request to measure against.',
  check(model, report) {
    const defaulted = defaultedRequests(model);
    for (const workload of model.running) {
      const { autoscaler, pod } = workload;
      if (autoscaler?.object.kind !== 'HorizontalPodAutoscaler') continue;
      for (const metric of utilizationMetrics(mapOf(autoscaler.object.spec))) {
        const lacking = containersWithoutRequest(pod.spec, metric);
        if (lacking.length === 0 || defaulted.has(`${workload.namespace} ${metric.resource}`)) continue;
        const names = someOf(lacking, ({ name }) => quote(String(name)));
        const subject = lacking.length === 1 ? `container ${names} has` : `containers ${names} have`;
        const isMain = lacking.length === 1 && lacking[0]?.name === workload.resource?.mainContainer;
        report({
          about: autoscaler,
          location: workload.locateReplicas('max'),
          message:
            `${nameOf(workload)} scales on a percentage of its ${metric.resource} request, but ${subject} none, ` +
            'so the autoscaler cannot act on it.',
          hint: isMain
            ? `Set hosting.${metric.resource}.`
            : `Give every container resources.requests.${metric.resource}.`,
        });
      }
    }
  },
});

function utilizationMetrics(spec: JsonObject): Utilization[] {
  const metrics = mapsOf(spec.metrics);
  if (metrics.length === 0) return [{ resource: 'cpu' }];
  return metrics.flatMap((metric) => {
    const { name, container, target } = mapOf(metric.resource ?? metric.containerResource);
    const isPercentage = mapOf(target).averageUtilization != null;
    return isPercentage ? [{ resource: String(name), container: textOf(container) }] : [];
  });
}

function containersWithoutRequest(podSpec: JsonObject, { resource, container }: Utilization): JsonObject[] {
  if (container === undefined && containerRequests(podSpec).has(resource)) return [];
  return lastingContainers(podSpec).filter(
    (each) => (container ?? each.name) === each.name && !containerRequests(each).has(resource),
  );
}

/** `<namespace> <resource>` for each request that a LimitRange fills in. */
function defaultedRequests(model: ClusterModel): Set<string> {
  const defaulted = new Set<string>();
  for (const { object } of model.ofKind('', 'LimitRange')) {
    for (const limit of mapsOf(getIn(object, ['spec', 'limits']))) {
      if (limit.type !== 'Container') continue;
      // The server derives a default request from any of these.
      const names = [limit.defaultRequest, limit.default, limit.max, limit.min].flatMap((map) =>
        Object.keys(mapOf(map)),
      );
      for (const name of names) defaulted.add(`${object.metadata.namespace} ${name}`);
    }
  }
  return defaulted;
}

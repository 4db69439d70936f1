/** A Service changes at once, while its pods get their new labels and ports only as they are replaced. */
import { quote } from '../../../base/diagnostics/words';
import { deepEqual } from '../../../base/values/json';
import { isKind, refOf } from '../../../base/values/object';
import type { SourcedObject } from '../../snapshot/objects';
import { isRecreate } from '../../snapshot/rollout';
import { declaredPortsOf } from '../../snapshot/selections';
import { serviceSelector, serviceSpecOf, targetPortOf, workloadsBehind } from '../../snapshot/services';
import type { ServicePort } from '../../snapshot/typed';
import type { Workload } from '../../snapshot/workload';
import type { ClusterDiff, ObjectDiff } from '../cluster-diff';
import { titleOf } from '../title';
import type { Warning } from './rule';

export function unservedService(diff: ClusterDiff, { object }: ObjectDiff): Warning[] {
  if (!isKind(object, '', 'Service')) return [];
  const [earlier, later] = [diff.before.find(refOf(object)), diff.after.find(refOf(object))];
  if (!earlier || !later || !serviceSelector(later)) return [];
  const runningBehind = (service: SourcedObject): Workload[] =>
    workloadsBehind(diff.before, service).filter(({ isStopped }) => !isStopped);
  const [served, serving] = [runningBehind(earlier), runningBehind(later)];
  const coming = workloadsBehind(diff.after, later);
  const [next] = coming;
  if (served.length === 0 || !next) return [];
  const until = `until new pods of ${titleOf(next.object)} are ready`;
  if (serving.length === 0 && !deepEqual(serviceSelector(later), serviceSelector(earlier))) {
    const message = `${titleOf(object)} gets a selector that no running pod matches, so it has no endpoints ${until}.`;
    const hint = 'Roll out the pods with the new labels first, and change the selector in a later merge.';
    return [{ object, message, hint }];
  }

  const { ports: had = [] } = serviceSpecOf(earlier);
  const { ports = [], clusterIP } = serviceSpecOf(later);
  const isCut = (port: ServicePort): boolean => {
    const old = had.find((each) => each.port === port.port);
    if (!old || !isDeclared(old, served) || isDeclared(port, serving) || !isDeclared(port, coming))
      return false;
    // A pod may listen on a number that it does not declare, so that counts only if it replaces the old one.
    return typeof port.targetPort === 'string' || !isDeclared(old, coming);
  };
  const moved = ports.find(isCut);
  // The clients of a headless Service go to the pods directly.
  if (!moved || clusterIP === 'None') return [];
  // Under Recreate all pods stop anyway, which is a hazard of its own.
  if (coming.every(isRecreate)) return [];
  const target = typeof moved.targetPort === 'string' ? quote(moved.targetPort) : targetPortOf(moved);
  const message = `${titleOf(object)} sends port ${moved.port} to ${target}, which no running pod declares, so calls fail ${until}.`;
  const hint = 'Roll out pods that serve both ports first, and change the Service in a later merge.';
  return [{ object, message, hint }];
}

function isDeclared(port: ServicePort, workloads: readonly Workload[]): boolean {
  const target = targetPortOf(port);
  return workloads
    .flatMap(declaredPortsOf)
    .some(({ name, containerPort }) => name === target || containerPort === target);
}

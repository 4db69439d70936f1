import type { ClusterBuild } from '../constructs/unit';
import { severityOf } from '../diagnostics/codes';
import type { Finding } from '../diagnostics/finding';
import type { Place } from '../diagnostics/place';
import { isServerSideOnly } from '../kubernetes/twins';
import type { ClusterConfig } from '../model/cluster';
import { scanUnit } from './object-scan';
import { applicationTooLarge } from './rules/application-too-large';
import { autoscalerOverCapacity } from './rules/autoscaler-over-capacity';
import { autoscalerWithoutRequest } from './rules/autoscaler-without-request';
import { disruptionBudget } from './rules/disruption-budget';
import { duplicateObject } from './rules/duplicate-object';
import { gitOpsSourceFindings } from './rules/gitops-source';
import { podExceedsNode } from './rules/pod-exceeds-node';
import { poolOverCapacity } from './rules/pool-over-capacity';
import { poolWithoutSelector } from './rules/pool-without-selector';
import { probePortUnknown } from './rules/probe-port-unknown';
import { rollingWithRwoVolume } from './rules/rolling-with-rwo-volume';
import { rolloutCannotSurge } from './rules/rollout-cannot-surge';
import { selectorOverlap } from './rules/selector-overlap';
import { sharedDestinationFindings } from './rules/shared-destination';
import { taintNotTolerated } from './rules/taint-not-tolerated';
import { unlikelyQuantity } from './rules/unlikely-quantity';
import { viewOf, type Rule } from './view';

const RULES: readonly Rule[] = [
  duplicateObject,
  selectorOverlap,
  poolWithoutSelector,
  taintNotTolerated,
  podExceedsNode,
  unlikelyQuantity,
  poolOverCapacity,
  autoscalerOverCapacity,
  autoscalerWithoutRequest,
  rolloutCannotSurge,
  rollingWithRwoVolume,
  probePortUnknown,
  disruptionBudget,
  applicationTooLarge,
];

/** Every finding on one cluster's final objects. */
export function checkCluster(build: ClusterBuild): Finding[] {
  const findings: Finding[] = [];
  const record = (finding: Finding, allow: readonly string[] | null | undefined): void => {
    if (!isAllowed(finding, allow)) findings.push({ ...finding, cluster: build.cluster.name });
  };
  for (const unit of build.units) {
    for (const finding of scanUnit(unit).findings) {
      if (build.cluster.gitops?.flux || !isServerSideOnly(finding)) record(finding, unit.allow);
    }
  }
  const view = viewOf(build);
  for (const rule of RULES) {
    rule(view, (finding, about) => record(finding, about ? about.unit.allow : build.cluster.defaults?.allow));
  }
  return findings;
}

/** Findings on the Cluster documents themselves, which hold whichever clusters are built. */
export function checkFleet(clusters: readonly { value: ClusterConfig; place: Place }[]): Finding[] {
  return [
    ...sharedDestinationFindings(clusters),
    ...clusters.flatMap(({ value, place }) =>
      gitOpsSourceFindings(value, place).filter((finding) => !isAllowed(finding, value.defaults?.allow)),
    ),
  ];
}

function isAllowed({ code }: Finding, allow: readonly string[] | null | undefined): boolean {
  return allow?.includes(code) === true && severityOf(code) === 'warning';
}

import type { ClusterBuild } from '../constructs/manifest-file';
import { severityOf } from '../diagnostics/codes';
import type { Finding } from '../diagnostics/finding';
import type { SourceLocation } from '../diagnostics/location';
import { isServerSideOnly } from '../kubernetes/repeated-items';
import type { ClusterConfig } from '../schemas/cluster';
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
  for (const manifestFile of build.manifestFiles) {
    for (const finding of scanUnit(manifestFile).findings) {
      if (build.cluster.gitops?.flux || !isServerSideOnly(finding)) record(finding, manifestFile.allow);
    }
  }
  const view = viewOf(build);
  for (const rule of RULES) {
    rule(view, (finding, about) =>
      record(finding, about ? about.manifestFile.allow : build.cluster.defaults?.allow),
    );
  }
  return findings;
}

/** Findings on the Cluster documents themselves, which hold whichever clusters are built. */
export function checkFleet(
  clusters: readonly { value: ClusterConfig; location: SourceLocation }[],
): Finding[] {
  return [
    ...sharedDestinationFindings(clusters),
    ...clusters.flatMap(({ value, location }) =>
      gitOpsSourceFindings(value, location).filter((finding) => !isAllowed(finding, value.defaults?.allow)),
    ),
  ];
}

function isAllowed({ code }: Finding, allow: readonly string[] | null | undefined): boolean {
  return allow?.includes(code) === true && severityOf(code) === 'warning';
}

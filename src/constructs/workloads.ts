import { Deployment } from './objects/deployment';
import type { WorkloadConstruct } from './objects/workload';

export const DEFAULT_WORKLOAD: WorkloadConstruct = Deployment;

/** The construct of each kind of workload that takes a HostingConfig. */
export const WORKLOADS: readonly WorkloadConstruct[] = [Deployment];

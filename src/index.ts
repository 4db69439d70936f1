// Every export is kept for good, so this lists only what users need.
export type { Diagnostic } from './diagnostics/finding';
export { checkChart, type CheckChartOptions } from './library/check-chart';
export { HostedResource, type HostedResourceProps } from './library/hosted-resource';
export { Hosting, type HostingProps } from './library/hosting';
export { RoutingTable, type RoutingTableProps } from './library/routing-table';
export { ClusterConfigSchema, NodePoolSchema, type ClusterConfig, type NodePool } from './schemas/cluster';
export { HostingConfigSchema, type HostingConfig } from './schemas/hosting';
export { ProfileConfigSchema, type ProfileConfig } from './schemas/profile';
export { ResourceConfigSchema, type ResourceConfig } from './schemas/resource';
export { RoutingTableConfigSchema, type RoutingTableConfig } from './schemas/routing-table';
export { RunnerSelector } from './schemas/selector';
export { RunnerRouter, type RunnerVerdict } from './routing/router';
export type { Runner, TaskSpec } from './routing/runner';
export { SelectorOperator, type SelectorJson, type SelectorRequirement } from './values/selector';

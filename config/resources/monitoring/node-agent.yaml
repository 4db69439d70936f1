kind: Resource
name: node-agent
namespace: monitoring
clusters: all
workload: DaemonSet # It takes no pool from the cluster's defaults, so it runs on every node that it tolerates.
image: ghcr.io/acme/node-agent:0.9.1
env:
  NODE_NAME: {fieldRef: {fieldPath: spec.nodeName}}
hosting:
  cpu: 20m
  memory: 32Mi
  limits: {memory: 64Mi}
  maxUnavailable: 25%
pod:
  tolerations: [{operator: Exists}]

/** Two clusters, of which only prod has GPUs. */
export const FLEET = {
  'config/clusters.yaml': `kind: Cluster
name: prod
labels: {env: prod}
nodePools:
  - name: general
    nodeSelector: {pool: general}
    nodes: {allocatable: {cpu: 4, memory: 16Gi}, max: 2}
  - name: spot
    nodeSelector: {pool: spot}
    tolerations: [{key: spot, value: "true", effect: NoSchedule}]
  - name: gpu
    displayName: GPU (L4)
    nodeSelector: {accelerator: l4}
    tolerations: [{key: nvidia.com/gpu, operator: Exists, effect: NoSchedule}]
    labels: {gpu: l4}
---
kind: Cluster
name: staging
labels: {env: staging}
nodePools:
  - {name: general, nodeSelector: {pool: general}}
  - {name: spot, nodeSelector: {pool: preemptible}}
`,
  'config/web.yaml': `# The shop front.
kind: Resource
name: web
namespace: shop
clusters: all
image: example.com/web:1
ports: [{port: 8080, name: http}]
env:
  VERSION: 1.10
  PASSWORD: {secretKeyRef: {name: db, key: password}}
healthCheck:
  readiness: {httpGet: {path: /ready, port: 8080}}
hosting:
  cpu: 500m # measured
  memory: 256Mi
  minReplicas: 3
  nodePool: general
  pdb: {minAvailable: 2}
`,
  'config/model.yaml': `kind: Resource
name: model
namespace: ml
clusters: [prod]
image: example.com/model:1
hosting:
  nodePool: gpu
  deployStrategy: Recreate
  pdb: {minAvailable: 1}
`,
  'config/jobs.yaml': `kind: RoutingTable
name: jobs
clusters: [prod]
runners:
  - {name: plain, labels: {zone: us}}
  - {name: model, resource: model}
  - {name: batch, labels: {gpu: a100}, kinds: [batch]}
tasks:
  - {name: score, kind: predict, runnerSelector: {matchLabels: {gpu: l4}}}
  - {name: tidy}
`,
};

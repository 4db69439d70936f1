# A queue worker: it has no ports, so it gets no Service.
kind: Resource
name: embedder
namespace: ml
clusters: {matchLabels: {env: prod}}
image: ghcr.io/acme/embedder:0.9.0
args: [--queue, embeddings, --batch-size, 64]
env:
  INFERENCE_URL: http://inference:8080
  WORKER_ID: {fieldRef: {fieldPath: metadata.name}}
  DATABASE_URL: {secretKeyRef: {name: embedder-database, key: url}}
hosting:
  cpu: 1
  memory: 2Gi
  limits: {memory: 2Gi}
  minReplicas: 2
  maxReplicas: 10
  nodePool: spot
pod:
  automountServiceAccountToken: false
  terminationGracePeriodSeconds: 25

kind: Resource
name: currencyservice
namespace: shop
clusters: all
image: us-central1-docker.pkg.dev/online-boutique-ci/microservices-demo/currencyservice:v0.10.6
ports: [{port: 7000, name: grpc}]
env:
  PORT: 7000
  DISABLE_PROFILER: 1
hosting:
  cpu: 100m
  memory: 64Mi
  limits: {cpu: 200m, memory: 128Mi}
healthCheck:
  readiness: {grpc: {port: 7000}}
  liveness: {grpc: {port: 7000}}
container:
  securityContext: {readOnlyRootFilesystem: true}
pod:
  serviceAccountName: currencyservice
  terminationGracePeriodSeconds: 5
objects:
  - {apiVersion: v1, kind: ServiceAccount, metadata: {name: currencyservice}}
overrides:
  env=prod:
    hosting:
      minReplicas: 2
      maxReplicas: 8
      pdb: {maxUnavailable: 1}

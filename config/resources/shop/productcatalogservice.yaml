kind: Resource
name: productcatalogservice
namespace: shop
clusters: all
image: us-central1-docker.pkg.dev/online-boutique-ci/microservices-demo/productcatalogservice:v0.10.6
ports: [{port: 3550}]
env:
  PORT: 3550
  DISABLE_PROFILER: 1
hosting:
  cpu: 100m
  memory: 64Mi
  limits: {cpu: 200m, memory: 128Mi}
healthCheck:
  readiness: {grpc: {port: 3550}}
  liveness: {grpc: {port: 3550}}
container:
  securityContext: {readOnlyRootFilesystem: true}
pod:
  serviceAccountName: productcatalogservice
  terminationGracePeriodSeconds: 5
objects:
  - {apiVersion: v1, kind: ServiceAccount, metadata: {name: productcatalogservice}}
overrides:
  env=prod:
    hosting:
      minReplicas: 2
      pdb: {maxUnavailable: 1}

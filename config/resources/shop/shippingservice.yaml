kind: Resource
name: shippingservice
namespace: shop
clusters: all
image: us-central1-docker.pkg.dev/online-boutique-ci/microservices-demo/shippingservice:v0.10.6
ports: [{port: 50051}]
env:
  PORT: 50051
  DISABLE_PROFILER: 1
hosting:
  cpu: 100m
  memory: 64Mi
  limits: {cpu: 200m, memory: 128Mi}
healthCheck:
  readiness: {grpc: {port: 50051}, periodSeconds: 5}
  liveness: {grpc: {port: 50051}}
container:
  securityContext: {readOnlyRootFilesystem: true}
pod:
  serviceAccountName: shippingservice
objects:
  - {apiVersion: v1, kind: ServiceAccount, metadata: {name: shippingservice}}
overrides:
  env=prod:
    hosting:
      minReplicas: 2
      pdb: {maxUnavailable: 1}

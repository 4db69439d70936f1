kind: Resource
name: productcatalogservice
clusters: all
use: [shop, small, redundant]
image: us-central1-docker.pkg.dev/online-boutique-ci/microservices-demo/productcatalogservice:v0.10.6
ports: [{port: 3550}]
env:
  PORT: 3550
  DISABLE_PROFILER: 1
healthCheck:
  readiness: {grpc: {port: 3550}}
  liveness: {grpc: {port: 3550}}
pod:
  serviceAccountName: productcatalogservice
  terminationGracePeriodSeconds: 5
objects:
  - {apiVersion: v1, kind: ServiceAccount, metadata: {name: productcatalogservice}}

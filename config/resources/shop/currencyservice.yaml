kind: Resource
name: currencyservice
clusters: all
use: [shop, small, redundant]
image: us-central1-docker.pkg.dev/online-boutique-ci/microservices-demo/currencyservice:v0.10.6
ports: [{port: 7000, name: grpc}]
env:
  PORT: 7000
  DISABLE_PROFILER: 1
healthCheck:
  readiness: {grpc: {port: 7000}}
  liveness: {grpc: {port: 7000}}
pod:
  serviceAccountName: currencyservice
  terminationGracePeriodSeconds: 5
objects:
  - {apiVersion: v1, kind: ServiceAccount, metadata: {name: currencyservice}}
overrides:
  env=prod:
    hosting: {maxReplicas: 8}

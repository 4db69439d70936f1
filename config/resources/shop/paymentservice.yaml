kind: Resource
name: paymentservice
clusters: all
use: [shop, small, redundant]
image: us-central1-docker.pkg.dev/online-boutique-ci/microservices-demo/paymentservice:v0.10.6
ports: [{port: 50051}]
env:
  PORT: 50051
  DISABLE_PROFILER: 1
healthCheck:
  readiness: {grpc: {port: 50051}}
  liveness: {grpc: {port: 50051}}
pod:
  serviceAccountName: paymentservice
  terminationGracePeriodSeconds: 5
objects:
  - {apiVersion: v1, kind: ServiceAccount, metadata: {name: paymentservice}}

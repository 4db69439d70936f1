kind: Resource
name: cartservice
clusters: all
use: [shop, redundant]
image: us-central1-docker.pkg.dev/online-boutique-ci/microservices-demo/cartservice:v0.10.6
ports: [{port: 7070}]
env:
  REDIS_ADDR: redis-cart:6379
hosting:
  cpu: 200m
  memory: 64Mi
  limits: {cpu: 300m, memory: 128Mi}
healthCheck:
  readiness: {grpc: {port: 7070}, initialDelaySeconds: 15}
  liveness: {grpc: {port: 7070}, initialDelaySeconds: 15, periodSeconds: 10}
pod:
  serviceAccountName: cartservice
  terminationGracePeriodSeconds: 5
objects:
  - {apiVersion: v1, kind: ServiceAccount, metadata: {name: cartservice}}

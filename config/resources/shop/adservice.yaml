kind: Resource
name: adservice
clusters: all
use: [shop]
image: us-central1-docker.pkg.dev/online-boutique-ci/microservices-demo/adservice:v0.10.6
ports: [{port: 9555}]
env:
  PORT: 9555
hosting:
  cpu: 200m
  memory: 180Mi
  limits: {cpu: 300m, memory: 300Mi}
  nodePool: spot # Pages render without ads, so a lost node does no harm.
healthCheck:
  readiness: {grpc: {port: 9555}, initialDelaySeconds: 20, periodSeconds: 15}
  liveness: {grpc: {port: 9555}, initialDelaySeconds: 20, periodSeconds: 15}
pod:
  serviceAccountName: adservice
  terminationGracePeriodSeconds: 5
objects:
  - {apiVersion: v1, kind: ServiceAccount, metadata: {name: adservice}}

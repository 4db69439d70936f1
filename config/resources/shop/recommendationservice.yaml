kind: Resource
name: recommendationservice
clusters: all
use: [shop]
image: us-central1-docker.pkg.dev/online-boutique-ci/microservices-demo/recommendationservice:v0.10.6
ports: [{port: 8080}]
env:
  PORT: 8080
  PRODUCT_CATALOG_SERVICE_ADDR: productcatalogservice:3550
  DISABLE_PROFILER: 1
hosting:
  cpu: 100m
  memory: 220Mi
  limits: {cpu: 200m, memory: 450Mi}
  nodePool: spot
healthCheck:
  readiness: {grpc: {port: 8080}, periodSeconds: 5}
  liveness: {grpc: {port: 8080}, periodSeconds: 5}
pod:
  serviceAccountName: recommendationservice
  terminationGracePeriodSeconds: 5
objects:
  - {apiVersion: v1, kind: ServiceAccount, metadata: {name: recommendationservice}}
overrides:
  env=prod:
    hosting:
      minReplicas: 2
      maxReplicas: 6
      spread: [zone, node]

kind: Resource
name: emailservice
clusters: all
use: [shop, small]
image: us-central1-docker.pkg.dev/online-boutique-ci/microservices-demo/emailservice:v0.10.6
ports: [{port: 8080, servicePort: 5000}]
env:
  PORT: 8080
  DISABLE_PROFILER: 1
healthCheck:
  readiness: {grpc: {port: 8080}, periodSeconds: 5}
  liveness: {grpc: {port: 8080}, periodSeconds: 5}
pod:
  serviceAccountName: emailservice
  terminationGracePeriodSeconds: 5
objects:
  - {apiVersion: v1, kind: ServiceAccount, metadata: {name: emailservice}}

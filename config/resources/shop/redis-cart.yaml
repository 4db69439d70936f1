kind: Resource
name: redis-cart
clusters: all
use: [shop]
image: redis:alpine
ports: [{port: 6379}]
hosting:
  cpu: 70m
  memory: 200Mi
  limits: {cpu: 125m, memory: 256Mi}
  nodePool: general # Carts last only as long as the pod, so keep it off spot nodes.
healthCheck:
  readiness: {tcpSocket: {port: 6379}, periodSeconds: 5}
  liveness: {tcpSocket: {port: 6379}, periodSeconds: 5}
container:
  volumeMounts: [{name: redis-data, mountPath: /data}]
pod:
  volumes: [{name: redis-data, emptyDir: {}}]

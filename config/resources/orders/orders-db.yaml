kind: Resource
name: orders-db
namespace: orders
clusters: all
workload: StatefulSet
image: mongo:8.0.12
args: [--replSet, orders, --bind_ip_all]
ports: [{port: 27017, name: mongodb}]
service: Headless # Each member is orders-db-N.orders-db.
storage:
  data: {path: /data/db, size: 50Gi}
hosting:
  cpu: 250m
  memory: 1Gi
  limits: {memory: 1Gi}
  nodePool: general
  minReplicas: 3
  pdb: {maxUnavailable: 1}
healthCheck:
  readiness: {tcpSocket: {port: mongodb}}
pod:
  securityContext: {runAsUser: 999, runAsGroup: 999, fsGroup: 999}
overrides:
  staging:
    hosting: {minReplicas: 1, pdb: null}
    storage: {data: {size: 5Gi}}

kind: Resource
name: orders
namespace: orders
clusters: all
use: [small, redundant]
image: ghcr.io/acme/orders:2.3.0
env: {DATABASE_URL: "mongodb://orders-db:27017/orders?replicaSet=orders"}
ports: [{port: 8080}]
httpRoute: {gateway: edge/public, host: "orders.${vars.shopHost}"}
healthCheck:
  readiness: {httpGet: {path: /healthz, port: 8080}}
# Both jobs run the image above, so a release moves them too.
jobs:
  migrate: {args: [migrate]}
  report:
    args: [report]
    schedule: "0 2 * * *"
    timeZone: Etc/UTC
    hosting: {nodePool: spot}
overrides:
  prod-us:
    allow: [job-not-ordered] # Flux rolls the pods at once. They are not ready until the migration is done.

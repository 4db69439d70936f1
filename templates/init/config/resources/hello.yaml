# yaml-language-server: $schema=../../berth.schema.json
kind: Resource
name: hello
namespace: hello
clusters: all
image: nginxinc/nginx-unprivileged:1.27-alpine
ports: [{port: 8080}]
security: restricted
healthCheck:
  readiness: {httpGet: {path: /, port: 8080}}
hosting:
  cpu: 50m
  memory: 64Mi
  minReplicas: 2
  pdb: {maxUnavailable: 1}
  # nodePool: general

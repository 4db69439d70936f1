kind: Resource
name: inference
namespace: ml
clusters: all
image: ghcr.io/acme/inference:1.4.2
env: {LOG_LEVEL: info}
ports: [{port: 8080}]
hosting:
  cpu: 500m
  memory: 512Mi
  limits: {nvidia.com/gpu: 1}
  minReplicas: 3
  nodePool: gpu-l4
  pdb: {minAvailable: 2}
overrides:
  staging:
    env: {LOG_LEVEL: debug}
    hosting:
      minReplicas: 1
      pdb: null # A budget on a single pod would block every drain.

# Fields that several resources share. A resource lists its profiles under `use`, and its own fields win.
kind: Profile
name: shop
namespace: shop
container:
  securityContext: {readOnlyRootFilesystem: true}
---
kind: Profile
name: small
hosting:
  cpu: 100m
  memory: 64Mi
  limits: {cpu: 200m, memory: 128Mi}
---
# In production, stays up while a node is drained.
kind: Profile
name: redundant
overrides:
  env=prod:
    hosting:
      minReplicas: 2
      pdb: {maxUnavailable: 1}

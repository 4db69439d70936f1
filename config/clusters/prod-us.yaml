kind: Cluster
name: prod-us
labels: {env: prod, zone: us}
vars: {shopHost: us.shop.example.com}

# Every pull request shows that all pods still fit without any one zone, or any one node.
allPoolsListed: true
survive: [zone, node]

nodePools:
  - name: general
    displayName: General purpose
    nodeSelector: {cloud.google.com/gke-nodepool: general}
    nodes:
      allocatable: {cpu: 3920m, memory: 13Gi, pods: 110}
      zones: [us-central1-a, us-central1-b, us-central1-c]
      max: 8

  - name: spot
    displayName: Spot
    nodeSelector: {cloud.google.com/gke-spot: "true"}
    tolerations:
      - {key: cloud.google.com/gke-spot, operator: Equal, value: "true", effect: NoSchedule}
    labels: {capacity: spot}
    nodes:
      allocatable: {cpu: 3920m, memory: 13Gi, pods: 110}
      taints: [{key: cloud.google.com/gke-spot, value: "true", effect: NoSchedule}]
      zones: [us-central1-a, us-central1-b, us-central1-c]
      max: 8

  - name: gpu-l4
    displayName: GPU (L4)
    nodeSelector: {cloud.google.com/gke-accelerator: nvidia-l4}
    tolerations:
      - {key: nvidia.com/gpu, operator: Exists, effect: NoSchedule}
    labels: {gpu: l4}
    nodes:
      allocatable: {cpu: 7910m, memory: 29Gi, nvidia.com/gpu: 1, pods: 110}
      taints: [{key: nvidia.com/gpu, value: present, effect: NoSchedule}]
      zones: [us-central1-a, us-central1-b, us-central1-c]
      max: 6

# Every resource on this cluster starts from these fields.
defaults:
  security: restricted
  pod:
    securityContext: {runAsUser: 1000, runAsGroup: 1000, fsGroup: 1000}
  hosting:
    nodePool: general
    spread: [zone]

# The other two clusters follow Git through Argo CD; this one runs Flux.
gitops:
  repoURL: git@git.example.com:platform/fleet.git
  flux: {secretRef: fleet-deploy-key}

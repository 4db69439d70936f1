kind: Cluster
name: prod-eu
labels: {env: prod, zone: eu}
vars: {shopHost: eu.shop.example.com}

# Every pull request shows that all pods still fit without any one zone, or any one node.
allPoolsListed: true
survive: [zone, node]

nodePools:
  - name: general
    displayName: General purpose
    nodeSelector: {cloud.google.com/gke-nodepool: general}
    nodes:
      allocatable: {cpu: 3920m, memory: 13Gi, pods: 110}
      zones: [europe-west4-a, europe-west4-b, europe-west4-c]
      max: 6

  - name: spot
    displayName: Spot
    nodeSelector: {cloud.google.com/gke-spot: "true"}
    tolerations:
      - {key: cloud.google.com/gke-spot, operator: Equal, value: "true", effect: NoSchedule}
    labels: {capacity: spot}
    nodes:
      allocatable: {cpu: 3920m, memory: 13Gi, pods: 110}
      taints: [{key: cloud.google.com/gke-spot, value: "true", effect: NoSchedule}]
      zones: [europe-west4-a, europe-west4-b, europe-west4-c]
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
      zones: [europe-west4-a, europe-west4-b, europe-west4-c]
      max: 5

# Every resource on this cluster starts from these fields.
defaults:
  security: restricted
  pod:
    securityContext: {runAsUser: 1000, runAsGroup: 1000, fsGroup: 1000}
  hosting:
    nodePool: general
    spread: [zone]

gitops:
  repoURL: https://git.example.com/platform/fleet.git
  argocd: {server: https://prod-eu.k8s.example.com}

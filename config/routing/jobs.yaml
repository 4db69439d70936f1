kind: RoutingTable
name: jobs
namespace: ml
clusters: all

# A task goes to the first runner that takes its kind and meets its selector.
runners:
  - {name: a, labels: {zone: us, gpu: a100}, kinds: [container]}
  - {name: b, labels: {zone: eu, gpu: h100}, kinds: [container]}
  - {name: c, labels: {zone: eu}, kinds: [container]}
  # These two exist wherever their resource runs, with the labels of its cluster and pool.
  - {name: inference, resource: inference, kinds: [predict]}
  - {name: embedder, resource: embedder, kinds: [embed]}

tasks:
  - name: train
    kind: container
    runnerSelector:
      matchLabels: {zone: eu}
      matchExpressions: [{key: gpu, operator: Exists}]

  - name: evaluate
    kind: container
    runnerSelector:
      matchExpressions: [{key: gpu, operator: In, values: [a100, h100]}]

  - name: export-report
    kind: container
    runnerSelector:
      matchExpressions: [{key: gpu, operator: DoesNotExist}]

  - name: score
    kind: predict
    runnerSelector:
      matchLabels: {gpu: l4}

  - name: reindex
    kind: embed
    clusters: [prod-eu, prod-us]
    runnerSelector:
      matchLabels: {capacity: spot}

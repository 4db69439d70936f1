# Objects that belong to the shop's namespace rather than to one service.
kind: Bundle
name: shop
namespace: shop
clusters: all
objects:
  # Replaces the Namespace that Berth would write.
  - apiVersion: v1
    kind: Namespace
    metadata:
      name: shop
      labels:
        pod-security.kubernetes.io/enforce: restricted
        pod-security.kubernetes.io/warn: restricted

  - apiVersion: networking.k8s.io/v1
    kind: NetworkPolicy
    metadata: {name: redis-cart}
    spec:
      podSelector:
        matchLabels: {app.kubernetes.io/name: redis-cart}
      policyTypes: [Ingress]
      ingress:
        - from:
            - podSelector:
                matchLabels: {app.kubernetes.io/name: cartservice}
          ports: [{port: 6379}]

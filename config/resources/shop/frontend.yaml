kind: Resource
name: frontend
namespace: shop
clusters: all
image: us-central1-docker.pkg.dev/online-boutique-ci/microservices-demo/frontend:v0.10.6
ports: [{port: 8080, servicePort: 80}]
ingress:
  host: shop.staging.example.com
  tlsSecret: shop-tls
env:
  PORT: 8080
  PRODUCT_CATALOG_SERVICE_ADDR: productcatalogservice:3550
  CURRENCY_SERVICE_ADDR: currencyservice:7000
  CART_SERVICE_ADDR: cartservice:7070
  RECOMMENDATION_SERVICE_ADDR: recommendationservice:8080
  SHIPPING_SERVICE_ADDR: shippingservice:50051
  CHECKOUT_SERVICE_ADDR: checkoutservice:5050
  AD_SERVICE_ADDR: adservice:9555
  SHOPPING_ASSISTANT_SERVICE_ADDR: shoppingassistantservice:80
  ENABLE_PROFILER: 0
hosting:
  cpu: 100m
  memory: 64Mi
  limits: {cpu: 200m, memory: 128Mi}
healthCheck:
  readiness:
    initialDelaySeconds: 10
    httpGet:
      path: /_healthz
      port: 8080
      httpHeaders: [{name: Cookie, value: shop_session-id=x-readiness-probe}]
  liveness:
    initialDelaySeconds: 10
    httpGet:
      path: /_healthz
      port: 8080
      httpHeaders: [{name: Cookie, value: shop_session-id=x-liveness-probe}]
container:
  securityContext: {readOnlyRootFilesystem: true}
pod:
  serviceAccountName: frontend
objects:
  - {apiVersion: v1, kind: ServiceAccount, metadata: {name: frontend}}
overrides:
  env=prod:
    hosting:
      minReplicas: 3
      maxReplicas: 12
      targetCpuUtilization: 70
      pdb: {maxUnavailable: 1}
  prod-eu:
    ingress: {host: eu.shop.example.com}
  prod-us:
    ingress: {host: us.shop.example.com}
    hosting: {maxReplicas: 20}

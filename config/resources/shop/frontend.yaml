kind: Resource
name: frontend
clusters: all
use: [shop, small]
image: us-central1-docker.pkg.dev/online-boutique-ci/microservices-demo/frontend:v0.10.6
ports: [{port: 8080, servicePort: 80}]
ingress:
  host: ${vars.shopHost}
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
  prod-us:
    hosting: {maxReplicas: 20}

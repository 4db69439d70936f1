kind: Resource
name: checkoutservice
clusters: all
use: [shop, small]
image: us-central1-docker.pkg.dev/online-boutique-ci/microservices-demo/checkoutservice:v0.10.6
ports: [{port: 5050}]
env:
  PORT: 5050
  PRODUCT_CATALOG_SERVICE_ADDR: productcatalogservice:3550
  SHIPPING_SERVICE_ADDR: shippingservice:50051
  PAYMENT_SERVICE_ADDR: paymentservice:50051
  EMAIL_SERVICE_ADDR: emailservice:5000
  CURRENCY_SERVICE_ADDR: currencyservice:7000
  CART_SERVICE_ADDR: cartservice:7070
hosting:
  minReplicas: 3
  pdb: {minAvailable: 2} # A drain may take one pod at a time.
healthCheck:
  readiness: {grpc: {port: 5050}}
  liveness: {grpc: {port: 5050}}
pod:
  serviceAccountName: checkoutservice
objects:
  - {apiVersion: v1, kind: ServiceAccount, metadata: {name: checkoutservice}}

app: node berth.cjs
# cdk8s empties its output folder before it runs the app, so that is an ignored
# staging folder. The app publishes to dist/ once every check has passed.
output: .cdk8s.out

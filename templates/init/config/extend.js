/**
 * Berth calls this once for each cluster. What it adds to `chart` is checked
 * like any other object, and written to extend.app.k8s.yaml in its namespace.
 * Delete this file if the config says all that you need.
 *
 * @param {import('cdk8s').Chart} chart
 * @param {import('cdk8s-berth').ClusterConfig} cluster
 */
module.exports = (chart, cluster) => {
  // const { ApiObject } = require('cdk8s');
  // new ApiObject(chart, 'cluster-info', {
  //   apiVersion: 'v1',
  //   kind: 'ConfigMap',
  //   metadata: { name: 'cluster-info', namespace: 'default' },
  //   data: { name: cluster.name },
  // });
};

require('cdk8s-berth/app');

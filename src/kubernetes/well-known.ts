/** Labels and annotations that Kubernetes gives a meaning. */

export const HOSTNAME = 'kubernetes.io/hostname';
export const ZONE = 'topology.kubernetes.io/zone';
export const NAME_LABEL = 'app.kubernetes.io/name';

/** kubectl keeps a copy of the whole object in this annotation. */
export const LAST_APPLIED = 'kubectl.kubernetes.io/last-applied-configuration';

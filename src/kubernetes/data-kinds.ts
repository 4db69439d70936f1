/** Kinds that hold something which a new object of the same name does not bring back. `loss` says what. */
export const DATA_KINDS: readonly { readonly group: string; readonly kind: string; readonly loss: string }[] =
  [
    { group: '', kind: 'PersistentVolumeClaim', loss: 'its data' },
    { group: '', kind: 'Namespace', loss: 'everything in it' },
    { group: 'apiextensions.k8s.io', kind: 'CustomResourceDefinition', loss: 'every object of its kind' },
  ];

kind: Resource
name: postgres
namespace: data
clusters: all
image: postgres:17.6
args: [-c, config_file=/etc/postgresql/postgresql.conf]
ports: [{port: 5432, name: postgres}]
env:
  PGDATA: /var/lib/postgresql/data/pgdata
  # The Secret is created outside Git.
  POSTGRES_PASSWORD: {secretKeyRef: {name: postgres, key: password}}
files:
  # Editing config/files/postgresql.conf restarts the pod.
  /etc/postgresql/postgresql.conf: postgresql.conf
hosting:
  cpu: 1
  memory: 4Gi
  limits: {memory: 4Gi}
  nodePool: general
  deployStrategy: Recreate # One writer: the old pod lets go of the disk before the new one starts.
  spread: null
healthCheck:
  readiness: {exec: {command: [pg_isready, --username, postgres]}, periodSeconds: 5}
container:
  volumeMounts: [{name: data, mountPath: /var/lib/postgresql/data}]
pod:
  securityContext: {runAsUser: 999, runAsGroup: 999, fsGroup: 999}
  terminationGracePeriodSeconds: 120
  volumes:
    - {name: data, persistentVolumeClaim: {claimName: postgres-data}}
objects:
  - apiVersion: v1
    kind: PersistentVolumeClaim
    metadata: {name: postgres-data}
    spec:
      accessModes: [ReadWriteOnce]
      resources: {requests: {storage: 100Gi}}
overrides:
  staging:
    hosting: {cpu: 250m}
    # Objects merge by kind and name, so only the size changes.
    objects:
      - apiVersion: v1
        kind: PersistentVolumeClaim
        metadata: {name: postgres-data}
        spec:
          resources: {requests: {storage: 10Gi}}

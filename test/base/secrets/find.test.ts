import { findCredentials, findSecrets } from '../../../src/base/secrets/find';
import { hideSecrets, plainMask } from '../../../src/base/secrets/hide';

const env = (name: string, value: unknown) => ({ env: [{ name, value }] });
const file = (text: string, name = 'app.conf') => ({ kind: 'ConfigMap', data: { [name]: text } });
const secret = (key: string, value: string) => ({ kind: 'Secret', data: { [key]: btoa(value) } });
const KEY = '-----BEGIN EC PRIVATE KEY-----\nsesame42\n-----END EC PRIVATE KEY-----\n';

test.each<[string, object]>([
  ['certain', file(KEY)],
  ['certain', file(`client-key-data: ${btoa(KEY)}`)],
  ['certain', secret('password', 'sesame42')],
  ['certain', secret('url', 'postgres://app:sesame42@db')],
  ['certain', secret('app.yaml', 'db:\n  password: sesame42\n')],
  ['certain', secret('.dockerconfigjson', '{"auths":{"r":{"auth":"c2VzYW1l"}}}')],
  ['certain', secret('password', '$uperS3cret9sesame')],
  ['certain', secret('password', '$up3rsesameSecret')],
  ['certain', secret('password', 'q9Z{{sesame')],
  ['certain', secret('password', 'q9Z${sesame')],
  ['certain', secret('password', '%q9Zsesame')],
  ['certain', secret('DB_PASSWORD_PROD', 'sesame')],
  ['certain', secret('API_TOKEN_GITHUB', 'q9Zsesame')],
  ['likely', env('DB_PASSWORD_PROD', 'sesame')],
  ['likely', env('PASSWORD_DB', 'q9Zsesame')],
  ['likely', env('API_TOKEN_GITHUB', '0a1b2c3d4242f5a6b7c8')],
  ['likely', env('OTEL_EXPORTER_OTLP_HEADERS', 'x-honeycomb-team=q9Zsesame')],
  ['likely', file('headers:\n  signoz-ingestion-key: q9Zsesame\n')],
  ['possible', env('OTEL_EXPORTER_OTLP_TRACES_HEADERS', 'x-vendor=sesame')],
  ['likely', file('env:\n  - value: sesame\n    name: DB_PASSWORD\n')],
  ['likely', file('{"env": [{"value": "sesame", "name": "DB_PASSWORD"}]}')],
  ['possible', file('env: [{value: sesame, name: DB_PASSWORD}]')],
  ['likely', file("user app on >Zq8'sesame ~*")],
  ['likely', file('redis-cli acl setuser app on ">sesame1"')],
  ['likely', file('user app >sesame1 on ~*')],
  ['likely', file('  user app on >sesame1 ~*')],
  ['likely', file('echo "user app on >sesame1 ~*" > /data/users.acl')],
  ['likely', file("CREATE USER a IDENTIFIED BY 'sesame', b IDENTIFIED BY 'sesame2';")],
  ['likely', file("CREATE USER a IDENTIFIED WITH 'mysql_native_password' BY 'sesame';")],
  ['possible', file("EXECUTE 'CREATE ROLE app LOGIN PASSWORD ''sesame''';")],
  ['possible', file("SET PASSWORD FOR 'app'@'%' = 'sesame';")],
  ['likely', file('user app sanitize-payload on >sesame1')],
  ['likely', file('redis-cli ACL SETUSER app ">sesame1"')],
  ['likely', file('redis-cli ACL SETUSER app ON \\>sesame1')],
  ['likely', file('redis-server --user app on >sesame1')],
  ['likely', file('user app on >&1sesame')],
  ['likely', file(`user app on ${'~cache:* '.repeat(60)}>sesame1`)],
  ['possible', file("set password for app = 'sesame';")],
  ['likely', file('{\n  "value": "q9{sesame",\n  "name": "DB_PASSWORD"\n}')],
  ['likely', file("redis-cli ACL SETUSER app on '>/Xsesame1' '~*'")],
  ['likely', file('user app on ${PERMS} {{ .Values.more }} clearselectors >sesame1')],
  ['possible', file('- { value: sesame, name: DB_PASSWORD }')],
  ['likely', file('- value: sesame\n  name: ConnectionStrings__Password # For the app.')],
  ['likely', env('NEO4J_AUTH', 'neo4j/sesame')],
  ['likely', env('RABBITMQ_ERLANG_COOKIE', 'sesame')],
  ['likely', env('DB_PASSWORD', '$uperS3cret9sesame')],
  ['likely', env('JAVA_OPTS', '-Ddb.password=q9Z{{sesame -ea')],
  ['likely', { command: ['sh', '-c', 'mysql -uroot -pq9Zsesame; echo done'] }],
  ['likely', { command: ['sh', '-c', "/usr/bin/mysqldump -h db \\\n  -p'q9Z;sesame' app"] }],
  ['likely', { command: ['sh', '-c', 'redis-cli -p 6379 -a q9Zsesame ping'] }],
  ['likely', { command: ['mysqladmin', 'ping', '-pq9Zsesame'] }],
  ['likely', { command: ['redis-cli'], args: ['-a', 'q9Zsesame'] }],
  ['likely', file('command: ["redis-cli", "-a", "q9Zsesame"]')],
  ['likely', file('docker login -u ci -p q9Zsesame r.example.com')],
  ['possible', { command: ['mysql', '-psesame'] }],
  ['possible', file('# mysql -pq9Zsesame')],
  ['likely', secret('a', 'sesame42')],
  ['likely', env('DB_PASSWORD', 'sesame')],
  ['likely', env('SMTP_PASS', 'sesame42')],
  ['likely', env('PGPASSWORD', 424242)],
  ['likely', env('API_TOKEN', 'sesame42x')],
  ['likely', env('AWS_SECRET_ACCESS_KEY', '/sesame42')],
  ['likely', env('URL', 'postgres://app:ses@me/sesame@db/app')],
  ['likely', env('URL', 'jdbc:postgresql://h/db?user=a&password=sesame&ssl=true')],
  ['likely', env('CONN', 'Server=h;User Id=a;Password=open sesame;')],
  ['likely', env('URL', 'jdbc:oracle:thin:scott/sesame@db:1521/app')],
  ['likely', file("CREATE USER app WITH PASSWORD 'sesame';", 'init.sql')],
  ['likely', file("alter user 'app'@'%' identified with native by 'sesame';", 'init.sql')],
  ['possible', file("CREATE ROLE app LOGIN PASSWORD '<sesame>';", 'init.sql')],
  ['likely', file("CREATE USER app\n  WITH PASSWORD 'sesame''sesame';", 'init.sql')],
  ['likely', file("GRANT ALL ON db.* TO 'app'@'%'\n  IDENTIFIED BY 'sesame';", 'init.sql')],
  ['possible', file('CREATE USER app IDENTIFIED BY "sesame";', 'init.sql')],
  ['possible', file('CREATE USER app IDENTIFIED BY sesame;', 'init.sql')],
  ['possible', file(`mysql -e "CREATE USER app IDENTIFIED BY '"$sesame"'"`)],
  ['possible', file("EXECUTE 'CREATE USER app PASSWORD ' || quote_literal(sesame) || ' LOGIN';")],
  ['likely', env('URL', 'jdbc:oracle:thin:scott/"sesame"@db:1521/app')],
  ['likely', { patch: '[{"op":"add","path":"/password","value":"sesame"}]' }],
  ['likely', file("CREATE USER app WITH PASSWORD '#sesame';", 'init.sql')],
  ['possible', file("EXECUTE 'ALTER ROLE app PASSWORD ''' || sesame || '''';")],
  ['likely', file('user default off\nuser app on ~* >sesame1 +@all', 'users.acl')],
  ['possible', file('"app" "sesame"\n', 'userlist.txt')],
  ['likely', file("CREATE SERVER a FOREIGN DATA WRAPPER mysql OPTIONS (USER 'app', PASSWORD 'sesame');")],
  ['possible', file("SOURCE(POSTGRESQL(\n  user 'app'\n  db 'a' password 'sesame'))")],
  ['likely', file('user app reset on >sesame1 >sesame2', 'users.acl')],
  ['likely', file("redis-cli ACL SETUSER app on '>sesame1' >/dev/null")],
  ['possible', file('user default on >replace-sesame ~*', 'users.acl')],
  ['possible', file('user app on >{{sesame | quote}} ~*', 'users.acl')],
  ['likely', file("define( 'DB_PASSWORD', 'sesame' );", 'wp-config.php')],
  ['likely', { patch: '- op: replace\n  path: /stringData/password\n  value: sesame\n' }],
  ['likely', { patch: [{ op: 'add', path: '/stringData/password', value: 'sesame' }] }],
  ['likely', env('DSN', 'root:sesame@tcp(h:3306)/db')],
  ['likely', env('JAVA_OPTS', '-Xmx1g -Ddb.password=sesame -ea')],
  ['likely', { args: ['--password', 'sesame'] }],
  ['likely', { args: ['--password=open sesame'] }],
  ['likely', { command: ['sh', '-c', 'run --password sesame --quiet'] }],
  ['likely', file('sesame', 'DB_PASSWORD')],
  ['likely', file('spring.datasource.password=sesame\n')],
  ['likely', file('<password>sesame</password>')],
  ['likely', file('<name>fs.secret.key</name>\n<value>sesame42x</value>')],
  ['likely', file('port 6379\r\nrequirepass sesame\r\n')],
  ['likely', file('db:\n  password: |\n    open\n    sesame\n  host: db\n')],
  ['likely', file('- name: DB_PASSWORD\n  value: sesame\n')],
  ['likely', file('{"user":"a","password":"ses\\"sesame"}')],
  ['possible', file('api_key:\n- sesame\n')],
  ['possible', file('# password = sesame\n')],
  ['possible', file('# Format: mongodb://[username:sesame@]host[:port]\n')],
  ['possible', file('kind: Secret\ndata:\n  a: sesame\n')],
  ['possible', env('ETCD_INITIAL_CLUSTER_TOKEN', 'my-sesame')],
  ['possible', env('ETCD_AUTH_TOKEN', 'jwt,priv-key=/keys/sesame.pem,sign-method=RS256')],
  ['possible', secret('token', '**SOPS**')],
  ['possible', secret('signing.key', '{"data": "ENC[AES256_GCM,data:AAAA,type:str]"}')],
  ['possible', secret('alertmanager.yaml', 'route: { receiver: none }\nreceivers: []\n')],
  ['possible', secret('username', 'sesame')],
])('it is %s that there is a secret in %j, and it is hidden', (confidence, value) => {
  expect(findSecrets(value).map((found) => found.confidence)).toEqual([confidence]);
  expect(findCredentials(value)).toHaveLength(confidence === 'possible' ? 0 : 1);
  const hidden = hideSecrets(value, plainMask);
  expect(JSON.stringify(hidden)).toContain('(hidden)');
  expect(JSON.stringify(hidden)).not.toMatch(/sesame|c2VzYW1l|4242/);
  expect(hideSecrets(hidden, plainMask)).toEqual(hidden);
});

test.each<[object]>([
  [env('PASSWORD_FILE', '/a')],
  [env('API_TOKEN', '/var/run/token')],
  [env('TOKEN_TTL', '60')],
  [env('MAX_TOKENS', 4096)],
  [env('DB_PASSWORD', '${vars.password}')],
  [env('URL', 'postgres://app:$(DB_PASSWORD)@db/app')],
  [env('URL', 'https://example.com:8443/users/a@b')],
  [{ image: 'registry:5000/token-service@sha256:0a1b' }],
  [{ args: ['--token', '--quiet'] }],
  [env('PASSWORD_MIN_LENGTH', '12')],
  [env('TOKEN_URL_PROD', 'https://example.com/oauth2/token')],
  [env('SESSION_COOKIE', 'session')],
  [{ command: ['mysql', '-p$(DB_PASSWORD)', '-P', '3306'] }],
  [{ command: ['ls'], args: ['-a', 'q9Zx8Lk2'] }],
  [file('mysql -p"$DB_PASSWORD" && mkdir -p q9Zx8Lk2\nmysql -p app\nredis-cli -p 6379 ping; ls -a q9Zx8Lk2')],
  [{ existingSecret: 'db', imagePullSecrets: ['registry'], secretKeyRef: { name: 'db', key: 'password' } }],
  [{ labels: { token: 'blue' }, data: [{ secretKey: 'dsn', remoteRef: { key: 'a' } }] }],
  [file('server_tokens off;\nproxy_pass http://web;\n')],
  [file('export DB_PASSWORD="$(cat /run/password)"\necho the password is set\n')],
  [file('password:\n  secretName: db\n')],
  [file('env:\n  - value: debug\n    name: LOG_LEVEL\n  - name: DB_PASSWORD\n    valueFrom: {}\n')],
  [file('redis-cli ACL SETUSER app on ">$PW" >&2 >>/tmp/acl1.log')],
  [file('user count >100 is too many')],
  [file('title: "user errors on checkout >5% for 10m"\n  user sessions on host >100')],
  [file('echo "user app on >"$PASS1" ~*" > /a; redis-cli ACL SETUSER default off >/proc/1/fd/1')],
  [file('{"options": [{"value": "pwd", "name": "Password"}]}\ntags:\n  - value: prod\nname: DB_PASSWORD')],
  [file('[{value: debug}, {type: text, name: DB_PASSWORD}]')],
  [{ kind: 'CustomResourceDefinition', spec: { description: 'Such as https://user:password@host.' } }],
])('there is none in %j', (value) => {
  expect(findSecrets(value)).toEqual([]);
});

test.each<[object]>([
  ...[
    '$db_password',
    '$password1',
    '$k8sToken',
    '$webhook.github.secret',
    '$(cat $FILE)',
    '${X:-a b}',
    '{{ .x }}',
    'a-{{ .x | quote }}',
    '%DB_PASSWORD%',
    '%(password)s',
  ]
    .concat(
      'db-pass@azurekeyvault',
      'sm://proj/db',
      'berglas://bucket/db',
      'projects/1/secrets/db/versions/2',
    )
    .flatMap((value): [object][] => [[env('DB_PASSWORD', value)], [secret('password', value)]]),
  [env('PASSWORD_ENCRYPTION', 'scram-sha-256')],
  [env('PASSWORD_ENCRYPTION', 'PBKDF2WithHmacSHA256')],
  [env('PASSWORD_RESET_TEMPLATE', 'd-3f9a8b7c6d5e4f3a2b1c0d9e8f7a6b5c')],
  [env('API_KEY_SSM', '/Prod/Auth0Client/ApiKey')],
  [env('TOKEN_QUEUE', 'OAuth2Tokens')],
  [env('PASSWORD_SCHEME', 'argon2id')],
  [env('PASSWORD_ALGORITHM', 'PBKDF2WithHmacSHA256')],
  [env('TOKEN_MAX_AGE', '720h0m0s')],
  [env('TAG_MANAGER_AUTH', 'q9Zx8Lk2Mn4Pv6Rs')],
  [{ annotations: { 'example.com/secret-hash': '0a1b2c3d4e5f6a7b8c9d' } }],
  [file('run --password={{ .password }} --token=${TOKEN:-a b}')],
  [file('find /var/lib/mysql -print')],
])('nothing is reported in %j', (value) => {
  expect(findCredentials(value)).toEqual([]);
});

test.each([
  ['was sesame42', 'was (hidden)'],
  [`was ${btoa('sesame42')}`, 'was (hidden)'],
  ['{"data":{"k":"older"}}', '(hidden)'],
  ['Prune=false', 'Prune=false'],
])("a Secret's annotation %j is shown as %j, also once the data has changed", (note, shown) => {
  const versions = ['sesame42', 'false'].map((value) => ({
    ...secret('k', value),
    metadata: { annotations: { note } },
  }));
  expect(hideSecrets(versions, plainMask).map(({ metadata }) => metadata.annotations.note)).toEqual([
    shown,
    shown,
  ]);
});

test('the text around a secret stays readable', () => {
  const value = { url: 'postgres://app:a1@db/app', file: 'user = app\npassword = a1\nport = 1\n' };
  expect(hideSecrets(value, plainMask)).toEqual({
    url: 'postgres://app:(hidden)@db/app',
    file: 'user = app\npassword = (hidden)\nport = 1\n',
  });
});

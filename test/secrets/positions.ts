import { callOf } from '../../src/agents/claude/tools.ts';

/** Commands in which `%s` stands between single quotes, so that any character but a quote is part of the secret. */
export const QUOTED = [
  "STRIPE_KEY='%s' mytool sync",
  "API_KEY_PROD='%s' mytool sync",
  "export SECRET_KEY_BASE='%s'; mytool sync",
  "env 'DB_PASSWORD=%s' mytool sync",
  "docker run -e 'POSTGRES_PASSWORD=%s' postgres",
  "curl -s \\\n  -u 'admin:%s' \\\n  -X POST https://example.com",
  "curl -X POST --user='admin:%s' https://example.com",
  "curl -X POST -H 'Authorization: Basic %s' https://example.com",
  "curl -X POST -H 'X-Api-Key: %s' https://example.com",
  "mysql -h db \\\n  -p'%s' shop",
  "sudo docker exec db /usr/bin/mariadb-dump -p'%s' shop",
  "redis-cli -h cache -a '%s' flushall",
  "gh secret set DEPLOY --body '%s'",
  "gh secret set DEPLOY -b'%s'",
  "echo '%s' | gh secret set DEPLOY",
  "gh secret set DEPLOY < <(echo '%s')",
  "docker login -u me --password-stdin <<< '%s'",
  "kubectl create secret generic db --from-literal=dsn='%s'",
  "npm config set //registry.example.com/:_authToken '%s'",
  "mytool sync --api-token \\\n  '%s'",
  'P=\'%s\'; mysql -p"$P" shop',
  'TOKEN=\'%s\'; mytool sync "$TOKEN"',
  "psql <<'SQL'\nALTER USER app WITH PASSWORD '%s';\nSQL",
  "bash <<'END'\nredis-cli -a '%s' flushall\nEND",
  'mytool sync "$(redis-cli -a \'%s\' get x)"',
  "if true; then sshpass -p '%s' ssh -p 22 host; fi",
];

/** These take a secret of letters and digits. */
export const BARE = [
  'SECRET_KEY_BASE=%s mytool sync',
  "sh -c 'redis-cli -a %s flushall'",
  'ssh host "bash -c \'mongosh -u app -p %s\'"',
  'psql postgres://app:%s@db/shop',
  'mysql -e "CREATE USER app IDENTIFIED BY \'%s\'"',
  'curl -d \'{"key":"DB_PASSWORD","value":"%s"}\' https://example.com',
  'mytool sync "Server=db;Pwd=%s;Database=shop"',
  'fly secrets set DSN=%s',
  'curl -X POST -u %s: https://example.com',
  'redis-cli AUTH default %s',
  'mysqladmin -u root password %s',
  'vault login %s',
  'openssl enc -pass pass:%s',
  'cat > config.txt <<END\nSTRIPE_KEY=%s\nEND',
  `mytool sync ${'x'.repeat(165)} postgres://app:%s@db/shop`,
];

export const INPUTS = [
  { headers: { Authorization: 'Basic %s' } },
  { headers: [['X-Api-Key', '%s']] },
  { password: '%s' },
  { key: 'DB_PASSWORD', value: '%s' },
  { env: [{ name: 'STRIPE_KEY', value: '%s' }] },
  { env: ['DB_PASSWORD=%s'] },
  { secrets: { dsn: '%s' } },
  { command: 'redis-cli', args: ['-a', '%s'] },
  { query: "ALTER ROLE app PASSWORD '%s'" },
];

/** The call with the secret in place of `%s`. */
export function planted(position: string | object, secret: string) {
  const input = JSON.parse(
    JSON.stringify(typeof position === 'string' ? { command: position } : position),
    (_, value) => (typeof value === 'string' ? value.replaceAll('%s', () => secret) : value),
  );
  return callOf({ tool: typeof position === 'string' ? 'Bash' : 'mcp__service__send', input });
}

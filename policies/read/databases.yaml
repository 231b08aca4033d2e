# Allows plain queries on a database on this machine.
version: 1
extends: [afk:read/files, afk:protect/databases]

rules:
  - id: databases.query
    action: allow
    command: "{psql,mysql,mariadb,sqlite3,duckdb} *"
    flags: [--afk-plain]

  - id: databases.status
    action: allow
    command:
      - pg_isready *
      - psql {-l,--list}
      - redis-cli {ping,PING,info,INFO,dbsize,DBSIZE,get,GET,keys,KEYS,scan,SCAN,ttl,TTL,type,TYPE,hgetall,HGETALL,llen,LLEN} *
      - redis-cli {exists,EXISTS,hget,HGET,hkeys,HKEYS,lrange,LRANGE,smembers,SMEMBERS,scard,SCARD,zrange,ZRANGE,zcard,ZCARD,xlen,XLEN} *

tests:
  - { command: "sqlite3 dev.db 'SELECT count(*) FROM users'", expect: allow, rule: databases.query }
  - { command: redis-cli -p 6380 ping, expect: allow, rule: databases.status }
  - { command: "psql -h db.example.com -c 'select 1'", expect: ask-remote }

# Asks before a database is written, migrated or dumped.
version: 1

rules:
  - id: databases.write
    action: ask-remote
    command:
      - "{psql,pgcli,mysql,mariadb,sqlite3,duckdb,sqlcmd,clickhouse-client,cqlsh,mongo,mongosh,redis-cli,valkey-cli} *"
      - "{dropdb,createdb,dropuser,createuser,pg_restore,pg_dump,pg_dumpall,pg_ctl,mysqladmin,mysqldump,mysqlimport} *"
      - "{mongorestore,mongoimport,mongodump,mongoexport} *"
    except:
      - { command: "{psql,mysql,mariadb,sqlite3,duckdb} *", flags: [--afk-plain] }
      - command:
          - "{psql,mysql,sqlite3,duckdb,mongosh,redis-cli,pg_dump} --version"
          - psql {-l,--list}
          - redis-cli {ping,PING,info,INFO,dbsize,DBSIZE,get,GET,keys,KEYS,scan,SCAN,ttl,TTL,type,TYPE,hgetall,HGETALL,llen,LLEN} *
          - redis-cli {exists,EXISTS,hget,HGET,hkeys,HKEYS,lrange,LRANGE,smembers,SMEMBERS,scard,SCARD,zrange,ZRANGE,zcard,ZCARD,xlen,XLEN} *
    reason: This may change or copy a database. A plain SELECT on a local one needs no approval.
    risk: It may change a database, or copy data out of one.

  - id: databases.shadow
    action: ask-remote
    command: prisma migrate diff --shadow-database-url *
    reason: Prisma empties the database that it is given as a shadow.
    risk: Prisma empties the database that is named as the shadow.

  - id: databases.side-effects
    action: ask-remote
    command: [dbt --store-failures *, "{manage.py,django-admin,django} collectstatic --clear *"]
    reason: This option overwrites tables or empties a store, which may be remote. Run the command without it.
    risk: It overwrites tables or empties a file store, which may be remote.

  - id: databases.migrate
    action: ask-remote
    command:
      - prisma {migrate,db} *
      - astro db {push,execute} *
      - drizzle-kit {push*,migrate,drop} *
      - "{knex,sequelize,sequelize-cli,typeorm,mikro-orm} {migrat*,seed*,db:*,schema:*,query} *"
      - alembic {upgrade,downgrade,stamp} *
      - flask db {upgrade,downgrade,stamp} *
      - "{manage.py,django-admin,django} {migrate,flush,loaddata,dbshell,shell,shell_plus,createsuperuser,changepassword} *"
      - rails {runner,r,console,c,dbconsole} *
      - artisan {tinker,down} *
      - console {doctrine:*:drop,doctrine:schema:update,doctrine:fixtures:load,doctrine:query:*,dbal:run-sql,d:*} *
      - wp {db,search-replace,eval,eval-file} *
      - run-task * {db,database} * {reset,drop,seed,push} *
      - run-task * {reset,drop,seed} * {db,database} *
      - mix ecto.{setup,load} *
      - dotnet ef database *
      - "{sqlx,diesel} {migrate,migration,database,db,setup} *"
      - "{flyway,liquibase,goose,migrate,dbmate,atlas,sqitch,dbt} *"
    except:
      command:
        - prisma migrate {status,diff} *
        - dbt {deps,ls,list,debug,clean,test,docs,source} *
        - "{flyway,liquibase,goose,dbmate,dbt} {info,status,validate,compile,parse,--version} *"
    reason: This changes a database's schema or data. Writing the migration needs no approval; running it does.
    risk: It changes a database's schema or data.

tests:
  - { command: python manage.py collectstatic --noinput --clear, expect: ask-remote, rule: databases.side-effects }
  - { command: "psql -c 'select 1; drop table users'", expect: ask-remote, rule: databases.write }
  - { command: prisma migrate diff --shadow-database-url postgres://db/shop, expect: ask-remote, rule: databases.shadow }
  - { command: redis-cli FLUSHALL, expect: ask-remote, rule: databases.write }
  - { command: pnpm prisma migrate deploy, expect: ask-remote, rule: databases.migrate }
  - { command: python manage.py flush, expect: ask-remote, rule: databases.migrate }

# Asks before a script or task whose name says that it reaches beyond the working copy, before tests or scripts that are
# told to use production settings, and before new code that destroys data.
# afk reports every task and script as `run-task` followed by the words of its name.
version: 1

rules:
  - id: tasks.release
    action: ask-remote
    command:
      - run-task * {*deploy*,*publish*,release,releases,prerelease,*migrat*} *
      - "{make,gmake} --directory {*deploy*,*publish*,*migrat*} *"
      - "{gradle,gradlew} --publishImage *"
    except:
      # To Gradle, `release` names a variant of the build.
      command:
        - run-task {assemble,lint} release
        - run-task app {assemble,lint} release
        - run-task test release unit test
        - run-task app test release unit test
        - run-task compile release {kotlin,sources}
    reason: Its name says that it deploys, publishes, releases or migrates.
    risk: By its name, this task deploys, publishes, releases or migrates.

  - id: tasks.destructive
    action: ask-remote
    command:
      - run-task * {prod,production,staging,live,ship,push,upload,promote,rollout,rollback,provision,apply,sync,send} *
      - run-task * {ssh,terraform,tf,helm,k8s,kubectl,tag,clear,dump,dumpdata,key,keys} *
      - run-task * {destroy,teardown,nuke,wipe,purge,prune,drop,truncate,flush,reset,delete,remove,kill,force,restore,terminate} *
      - run-task * {db,database,seed,backfill,flyway,liquibase,secret,secrets,rotate,revoke,install,uninstall,upgrade,bump} *
    except:
      command:
        - run-task {test,tests,e2e,lint,check,typecheck,compile,bundle,assemble,bench,format,fmt,spotless} *
        - run-task * {test,lint,check,fmt,format,validate,plan,status,template,diff}
        - run-task * {build,cache} *
        - run-task install {deps,dependencies,dist,debug}
        - run-task {i18n,cap} sync
        - run-task {dev,start} db
        - run-task {db,prisma} {generate,types}
        - run-task flyway info
    reason: Its name says that it changes data, the machine or something remote.
    risk: By its name, this task changes data, the machine or something remote.

  - id: tasks.joined-words
    action: ask-remote
    command:
      - run-task * {destroy,teardown,nuke,wipe,purge,prune,drop,truncate,flush,reset,delete,remove,kill,restore,terminate}* *
      - run-task * {erase,clear,dump,seed,reseed,backfill,rotate,revoke,rollback,rollout,upload,push,promote,provision,send,sync}* *
      - run-task * *{destroy,teardown,nuke,wipe,purge,prune,drop,truncate,flush,reset,delete,remove,restore,rollback,upload,push,apply} *
      - run-task * {db,database,data,sql,pg}{seed,push,dump,load,clean,clear,init,setup,create,sync,upgrade}* *
      - run-task * {create,recreate,init,setup,load,clean,empty,rm,del,upgrade,rebuild}{db,database,data,users,tables} *
      - run-task * {prod,production,staging}{sync,db,data,up,run,shell,console} *
      - run-task * {reinstall,sysinstall,rsync} *
      - run-task * {erase,obliterate,expunge,anonymize,anonymise,unseed} *
    except:
      command:
        - run-task {test,tests,e2e,lint,check,typecheck,compile,bundle,assemble,bench,format,fmt,spotless} *
        - run-task * {test,lint,check,fmt,format,validate,plan,status,template,diff}
        - run-task * {build,*cache*} *
        # These only look like such a name.
        - run-task * {dropdown*,dropzone*,dropbox,backdrop,preset,swipe,purgecss,resetcss,cssreset,clearfix,syncpack,synchron*,sendgrid,uploader,uploads} *
        # A word on its own is left to `tasks.destructive`.
        - run-task * {destroy,teardown,nuke,wipe,purge,prune,drop,truncate,flush,reset,delete,remove,kill,restore,terminate} *
        - run-task * {clear,dump,dumpdata,seed,backfill,rotate,revoke,rollback,rollout,upload,push,promote,provision,send,sync} *
    reason: Its name runs words together, and one of them says that it changes data or something remote.
    risk: By its name, this task changes data or something remote.

  - id: tasks.build-and-ship
    action: ask-remote
    command: ["run-task * jib *", "run-task * build * {push,upload,ship,install} *", "run-task test * {ship,prod,production} *"]
    reason: Its name says that it goes on to push or install what it builds.
    risk: By its name, this task pushes or installs what it builds.

  - id: tasks.production
    action: ask-remote
    command: use-production *
    reason: This runs with production's settings or a cloud's key, so it may change real data. Use the test or development settings.
    risk: It runs with production's settings or a cloud's key, so it may change real data.

  - id: tasks.destroy-data
    action: ask-remote
    command: destroy-data *
    reason: This new code drops or empties a table or a database.
    risk: New code in the script drops or empties a table or a database.

tests:
  - { command: node --env-file=.env.production --test, expect: ask-remote, rule: tasks.production }
  - { command: python a.py, files: { untracked: { a.py: "Base.metadata.drop_all(engine)" } }, expect: ask-remote, rule: tasks.destroy-data }
  - { command: "npm run deploy:staging", expect: ask-remote, rule: tasks.release }
  - { command: bash scripts/run_migrations.sh, expect: ask-remote, rule: tasks.release }
  - { command: ./gradlew publishToSonatype, expect: ask-remote, rule: tasks.release }
  - { command: make test db-reset, expect: ask-remote, rule: tasks.destructive }
  - { command: make resetdb, expect: ask-remote, rule: tasks.joined-words }
  - { command: just build-and-push, expect: ask-remote, rule: tasks.build-and-ship }

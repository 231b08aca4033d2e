# The JVM: Maven, Gradle, sbt and the compilers.
version: 1
extends: [afk:read/toolchains, afk:tasks]

rules:
  - id: jvm.tools
    action: allow
    command:
      - "{mvn,mvnd,gradle,sbt,mill,ant,lein} *"
      - "{javac,javap,kotlinc,scalac,ktlint,detekt,scalafmt,google-java-format} *"
      - jar {tf,tvf,-tf,-tvf} *
    except: { command: ["{mvn,mvnd} * exec:exec *", "sbt * \"eval *\" *", "lein {exec,update-in} *"] }

tests:
  - { command: mvn -q clean install -DskipTests, expect: allow, rule: jvm.tools }
  - { command: "./gradlew :app:test --tests '*MigrationTest'", expect: allow }
  - { command: mvn clean deploy, expect: ask-remote, rule: tasks.release }

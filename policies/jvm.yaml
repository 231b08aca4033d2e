# The JVM: Maven, Gradle, sbt, Clojure's tools and the compilers.
version: 1
extends: [afk:read/toolchains, afk:tasks]

rules:
  - id: jvm.tools
    action: allow
    command:
      - "{mvn,mvnd,mvnw,gradle,gradlew,sbt,mill,ant,lein} *"
      - "{javac,javap,kotlinc,scalac,ktlint,detekt,scalafmt,google-java-format} *"
      - "{sbtn,clj-kondo,cljfmt,cljstyle,scalafix,jps,jdeps} *"
      - scala-cli {compile,test,fmt,run,doc} *
      - shadow-cljs {compile,watch} *
      - "{clj,clojure} {-M:*,-X:*,-T:*,-A:*,-P,-Spath,-Stree} *"
      - bb "*" *
      - jar {tf,tvf,-tf,-tvf} *
    except: { command: ["{mvn,mvnd,mvnw} * exec:exec *", "{sbt,sbtn} * \"eval *\" *", "lein {exec,update-in} *", "{clj,clojure,bb} -e *", "bb * *(* *", "bb {/*,..*,*repl*} *"] }

tests:
  - { command: mvn -q clean install -DskipTests, expect: allow, rule: jvm.tools }
  - { command: "./gradlew :app:test --tests '*MigrationTest'", expect: allow }
  - { command: mvn clean deploy, expect: ask-remote, rule: tasks.release }

# .NET: restoring, building, testing and formatting.
version: 1
extends: [afk:read/toolchains, afk:tasks]

rules:
  - id: dotnet.tools
    action: allow
    command:
      - dotnet {restore,build,test,run,watch,format,clean,pack,msbuild,sln,csharpier} *
      - dotnet new {console,classlib,xunit,nunit,mstest,web*,mvc,razor,blazor*,worker,wpf,winforms,sln,gitignore,editorconfig,list} *
      - dotnet tool {restore,list} *
      - dotnet add * reference *
      - dotnet build-server shutdown
      - nuget restore
      - nuget restore *.sln
      - dotnet ef migrations {list,add,script} *
      - "{msbuild,csharpier} *"
    except:
      command:
        - dotnet {build,msbuild,restore,pack,clean,test} * {-,--,/}{t,target}:* *
        - msbuild * {-,--,/}{t,target}:* *
        - "{dotnet,msbuild} * {-,--,/}{p,property}:*{OutDir,OutputPath,PublishDir}={/,~,..}* *"
        - "{dotnet,msbuild} * {-,--,/}{p,property}:*BuildEvent=* *"

  # Other targets can publish or deploy.
  - id: dotnet.build-targets
    action: allow
    command: ["msbuild * {-,--,/}{t,target}:{Build,Rebuild,Clean,Restore,build,rebuild,clean,restore} *"]
    except:
      command:
        - msbuild * {-,--,/}{t,target}:* * {-,--,/}{t,target}:* *
        - msbuild * {-,--,/}{p,property}:*{OutDir,OutputPath,PublishDir}={/,~,..}* *
        - msbuild * {-,--,/}{p,property}:*BuildEvent=* *

tests:
  - { command: "msbuild Shop.sln /t:Rebuild /v:minimal", expect: allow, rule: dotnet.build-targets }
  - { command: dotnet test -c Release --no-build, expect: allow, rule: dotnet.tools }
  - { command: dotnet add Api package Serilog, expect: ask-remote, rule: packages.add }

# Node, Bun and Deno: scripts, installs from the lockfile, and the usual test, build and lint tools.
version: 1
extends: [afk:read/toolchains, afk:tasks]

rules:
  - id: node.scripts
    action: allow
    command:
      - npm {test,run,start,ci,install,pack,rebuild,dedupe,prune,init} *
      - "{pnpm,yarn,bun} *"
      - "{turbo,nx,lerna,rush,run-s,run-p,npm-run-all,gulp,grunt} *"
      - deno {test,lint,fmt,check,coverage,task,bench,doc,info,install} *
    except:
      command:
        - "{pnpm,yarn,bun} {exec,x,node,repl,server,autoclean,unplug,config,cache,store,pm,plugin,patch*,approve-builds,npm,version} *"
        - bun {--eval,--print} *

  - id: node.tools
    action: allow
    command:
      - "{node,tsx} {--test,--check,--run} *"
      - node {--import,--loader,--require,-r} {tsx,tsx/*,ts-node/*} --test *
      - node -c *
      - "{vitest,jest,mocha,ava,tap,uvu,jasmine,karma,c8,nyc,tsd} *"
      - "{playwright,cypress} {test,run,show-report} *"
      - "{tsc,tsgo,vue-tsc,svelte-check,eslint,prettier,biome,oxlint,oxfmt,stylelint,xo,standard,knip,depcheck,madge,publint} *"
      - "{esbuild,rollup,webpack,tsup,tsdown,parcel,swc,babel,tailwindcss,postcss,sass,typedoc,graphql-codegen,rimraf} *"
      - "{vite,next,nuxt,nuxi,astro,remix,gatsby,ng,nest,expo,storybook,react-scripts,svelte-kit,docusaurus,vitepress} *"
      - "{lint-staged,commitlint,size-limit,license-checker,jscpd,depcruise,syncpack,attw,rspack,rsbuild,unbuild,serve} *"
      - "{ts-prune,type-coverage,html-validate,htmlhint,openapi-typescript,orval,tsc-alias,cucumber-js,eleventy,expo-doctor,http-server,live-server} *"
      - "{vue-cli-service,craco,electron-vite,react-router} {build,serve,dev,lint,test*,typegen} *"
      - "{spectral,redocly,ultracite} {lint,bundle,check,fix} *"
      - hardhat {compile,test,coverage,clean} *
      - vsce {package,ls} *
      - prisma {generate,validate,format,init} *
      - playwright show-trace *
      - browserslist
      - sort-package-json *
      - tsr generate
      - sanity typegen generate
      - payload generate:{types,importmap}
      - prisma migrate {status,diff} *
      - drizzle-kit {generate,check} *
      - changeset status *
      - "{vercel,netlify,wrangler} {dev,build,types} *"
    except: { command: ["wrangler dev {--remote,-r} *", netlify dev exec *, "netlify dev {-c,--command} *", expo prebuild --clean *, "prisma init {--db,--prompt,--vibe} *", hardhat --network *, "playwright show-trace * *:* *"] }

  - id: node.inline-code
    action: allow
    command: "{node,bun,tsx,ts-node} *"
    flags: [--afk-local]

tests:
  - { command: "node -e 'console.log(require(\"./dist/a.js\").parsePrice(1))'", expect: allow, rule: node.inline-code }
  - { command: pnpm --filter web test -- --run, expect: allow, rule: node.scripts }
  - { command: npm install --legacy-peer-deps, expect: allow, rule: node.scripts }
  - { command: npx tsc --noEmit, expect: allow, rule: node.tools }
  - { command: yarn deploy, expect: ask-remote, rule: tasks.release }
  - { command: npx some-package, expect: ask-remote }

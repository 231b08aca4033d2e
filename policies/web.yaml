# The web: searches, and fetches of documentation, source and package registries, by the agent's own tool or by `curl`.
version: 1

rules:
  - id: web.search
    action: allow
    tool: WebSearch

  # Hosts where anyone can run a server or read the request log, such as `*.vercel.app`, do not belong here.
  - id: web.documentation
    action: allow
    read_only: true
    domain:
      # Source and questions
      - "{,www.,api.,docs.,gist.,cli.}github.com"
      - "{raw,gist,patch-diff}.githubusercontent.com"
      - "{gitlab.com,docs.gitlab.com,bitbucket.org,codeberg.org,sourcegraph.com,deepwiki.com,git-scm.com,github.blog}"
      - "{android,chromium,go}.googlesource.com"
      - "{stackoverflow,serverfault,superuser,askubuntu,unix.stackexchange,dba.stackexchange,news.ycombinator}.com"
      - "{medium.com,dev.to,en.wikipedia.org,arxiv.org,devdocs.io,context7.com}"
      # Standards and systems
      - "{developer.mozilla.org,web.dev,caniuse.com,www.w3.org,html.spec.whatwg.org,tc39.es,www.rfc-editor.org,datatracker.ietf.org}"
      - "{json-schema.org,spec.openapis.org,swagger.io,graphql.org,grpc.io,protobuf.dev,yaml.org,toml.io,semver.org,owasp.org,cheatsheetseries.owasp.org}"
      - "{man7.org,www.gnu.org,gcc.gnu.org,docs.kernel.org,www.kernel.org,wiki.archlinux.org,manpages.debian.org,www.freedesktop.org,curl.se,nvd.nist.gov,osv.dev}"
      - "{docs.brew.sh,formulae.brew.sh,nixos.org,wiki.nixos.org,search.nixos.org,nix.dev,mise.jdx.dev,ffmpeg.org,pandoc.org,ctan.org,typst.app}"
      # JavaScript
      - "{www.npmjs.com,docs.npmjs.com,npmjs.com,registry.npmjs.org,jsr.io,nodejs.org,docs.deno.com,bun.sh,bun.com,pnpm.io,yarnpkg.com,www.typescriptlang.org}"
      - "{react.dev,reactnative.dev,reactrouter.com,nextjs.org,vuejs.org,nuxt.com,svelte.dev,angular.dev,docs.astro.build,docs.expo.dev,tanstack.com,redux.js.org}"
      - "{vite.dev,vitejs.dev,vitest.dev,jestjs.io,playwright.dev,docs.cypress.io,testing-library.com,storybook.js.org,webpack.js.org,esbuild.github.io,rollupjs.org}"
      - "{eslint.org,typescript-eslint.io,prettier.io,biomejs.dev,turborepo.com,nx.dev,zod.dev,expressjs.com,fastify.dev,hono.dev,docs.nestjs.com,trpc.io}"
      - "{tailwindcss.com,ui.shadcn.com,www.radix-ui.com,mui.com,getbootstrap.com,d3js.org,threejs.org,www.electronjs.org,tauri.app,v2.tauri.app,www.prisma.io,orm.drizzle.team}"
      - "{motion.dev,gsap.com,lucide.dev,react-hook-form.com,reactnavigation.org,docs.swmansion.com,pinia.vuejs.org,router.vuejs.org,docs.solidjs.com,lit.dev,htmx.org,alpinejs.dev,docusaurus.io}"
      - "{chakra-ui.com,mantine.dev,ant.design,daisyui.com,headlessui.com,recharts.org,www.chartjs.org,leafletjs.com,docs.mapbox.com,mermaid.js.org,babeljs.io,sass-lang.com,pptr.dev,socket.io,effect.website}"
      - "{remix.run,qwik.dev,preactjs.com,emberjs.com,mobx.js.org,zustand.docs.pmnd.rs,r3f.docs.pmnd.rs,jotai.org,swr.vercel.app,rxjs.dev,lodash.com,date-fns.org,day.js.org,axios-http.com}"
      - "{mongoosejs.com,sequelize.org,typeorm.io,knexjs.org,kysely.dev,www.apollographql.com,mswjs.io,mochajs.org,vitepress.dev,oxc.rs,swc.rs,rspack.dev,postcss.org,stylelint.io,knip.dev,turbo.build}"
      - "{tiptap.dev,lexical.dev,codemirror.net,prosemirror.net,reactflow.dev,echarts.apache.org,pixijs.com,docs.phaser.io,doc.babylonjs.com,maplibre.org,www.remotion.dev,next-intl.dev,www.i18next.com,react.i18next.com}"
      - "{base-ui.com,www.heroui.com,vuetifyjs.com,primevue.org,element-plus.org,quasar.dev,ionicframework.com,capacitorjs.com,www.nativewind.dev,expo.dev,deno.com,elysiajs.com,payloadcms.com,docs.strapi.io,www.sanity.io}"
      # Python and data
      - "{docs.python.org,peps.python.org,packaging.python.org,www.python.org,pypi.org,pip.pypa.io,docs.astral.sh,python-poetry.org,docs.pytest.org,docs.pydantic.dev,docs.sqlalchemy.org}"
      - "{docs.djangoproject.com,www.django-rest-framework.org,flask.palletsprojects.com,fastapi.tiangolo.com,docs.celeryq.dev,docs.streamlit.io}"
      - "{alembic.sqlalchemy.org,jinja.palletsprojects.com,click.palletsprojects.com,typer.tiangolo.com,sqlmodel.tiangolo.com,www.python-httpx.org,docs.aiohttp.org,textual.textualize.io,www.sphinx-doc.org,www.mkdocs.org}"
      - "{docs.conda.io,docs.jupyter.org,plotly.com,seaborn.pydata.org,docs.xarray.dev,docs.dask.org,networkx.org,docs.sympy.org,realpython.com}"
      - "{numpy.org,pandas.pydata.org,docs.scipy.org,scikit-learn.org,matplotlib.org,docs.pola.rs,pytorch.org,docs.pytorch.org,www.tensorflow.org,keras.io,huggingface.co}"
      - "{docs.getdbt.com,docs.snowflake.com,docs.databricks.com,cran.r-project.org,docs.julialang.org,developers.home-assistant.io,www.home-assistant.io}"
      - "*.readthedocs.io"
      - "{spark,kafka,airflow,arrow,maven,httpd}.apache.org"
      - "{www.starlette.io,www.uvicorn.org,docs.gunicorn.org,www.psycopg.org,docs.scrapy.org,www.selenium.dev,www.crummy.com,docs.manim.community,www.statsmodels.org,scikit-image.org,d2l.ai}"
      - "{docs.prefect.io,docs.dagster.io,docs.temporal.io,docs.ultralytics.com,geopandas.org,docs.astropy.org,bioconductor.org,www.tidyverse.org,quarto.org,docs.ros.org,www.mathworks.com}"
      # Other languages
      - "{go.dev,pkg.go.dev,golang.org,docs.rs,crates.io,lib.rs,doc.rust-lang.org,rust-lang.github.io,tokio.rs,ziglang.org}"
      - "{serde.rs,pyo3.rs,ratatui.rs,bevy.org,users.rust-lang.org,blog.rust-lang.org,gin-gonic.com,gorm.io,golangci-lint.run,goreleaser.com,taskfile.dev,just.systems,pre-commit.com,gohugo.io,jekyllrb.com}"
      - "{docs.oracle.com,openjdk.org,javadoc.io,central.sonatype.com,search.maven.org,repo1.maven.org,mvnrepository.com,docs.gradle.org,spring.io,docs.spring.io,www.baeldung.com,kotlinlang.org}"
      - "{docs.scala-lang.org,clojure.org,clojuredocs.org,cljdoc.org,hackage.haskell.org,ocaml.org,hexdocs.pm,hex.pm,elixir-lang.org,www.erlang.org,www.lua.org,neovim.io}"
      - "{learn.microsoft.com,docs.microsoft.com,www.nuget.org,api.nuget.org,code.visualstudio.com,www.jetbrains.com,docs.unity3d.com,docs.godotengine.org}"
      - "{docs.ruby-lang.org,www.ruby-lang.org,ruby-doc.org,rubygems.org,guides.rubyonrails.org,api.rubyonrails.org,www.php.net,packagist.org,getcomposer.org,laravel.com,symfony.com,developer.wordpress.org}"
      - "{developer.apple.com,www.swift.org,docs.swift.org,forums.swift.org,swiftpackageindex.com,developer.android.com,source.android.com,dart.dev,pub.dev,docs.flutter.dev,api.flutter.dev}"
      - "{en.cppreference.com,cmake.org,llvm.org,clang.llvm.org,www.boost.org,doc.qt.io,bazel.build,docs.espressif.com,docs.zephyrproject.org,docs.platformio.org,docs.arduino.cc}"
      - "{esphome.io,developers.esphome.io,docs.micropython.org,www.raspberrypi.com,learn.adafruit.com,docs.lvgl.io,emscripten.org,webassembly.org,dev.epicgames.com,docs.blender.org}"
      - "{docs.soliditylang.org,docs.openzeppelin.com,getfoundry.sh,hardhat.org,viem.sh,wagmi.sh,docs.ethers.org,ethereum.org,eips.ethereum.org,solana.com,www.anchor-lang.com,docs.sui.io}"
      - "{lean-lang.org,rocq-prover.org,ktor.io,quarkus.io,docs.junit.org,hibernate.org,docs.avaloniaui.net,filamentphp.com,livewire.laravel.com,inertiajs.com,hotwired.dev,www.drupal.org,docs.unity.com,registry.khronos.org,docs.vulkan.org}"
      # Infrastructure and services
      - "{docs.docker.com,hub.docker.com,kubernetes.io,helm.sh,developer.hashicorp.com,registry.terraform.io,opentofu.org,docs.ansible.com,www.pulumi.com,nginx.org}"
      - "{docs.aws.amazon.com,cloud.google.com,docs.cloud.google.com,firebase.google.com,developers.google.com,developer.chrome.com,developers.cloudflare.com}"
      - "{vercel.com,docs.netlify.com,fly.io,supabase.com,docs.stripe.com,docs.sentry.io,prometheus.io,grafana.com,opentelemetry.io,docs.slack.dev,core.telegram.org}"
      - "{www.postgresql.org,dev.mysql.com,www.sqlite.org,sqlite.org,redis.io,www.mongodb.com,duckdb.org,clickhouse.com,www.elastic.co}"
      - "{docs.anthropic.com,www.anthropic.com,code.claude.com,docs.claude.com,platform.claude.com,modelcontextprotocol.io,platform.openai.com,developers.openai.com,ai.google.dev,docs.langchain.com,geminicli.com,opencode.ai}"
      - "{docs.convex.dev,clerk.com,auth0.com,authjs.dev,next-auth.js.org,www.better-auth.com,resend.com,www.twilio.com,api.slack.com,developers.notion.com,developer.atlassian.com,shopify.dev}"
      - "{docs.railway.com,docs.railway.app,render.com,devcenter.heroku.com,docs.digitalocean.com,neon.com,neon.tech,docs.turso.tech,upstash.com,docs.datadoghq.com,posthog.com,docs.n8n.io}"
      - "{istio.io,fluxcd.io,cert-manager.io,kustomize.io,doc.traefik.io,caddyserver.com,docs.podman.io,terragrunt.gruntwork.io,tailscale.com,letsencrypt.org,docs.nats.io,www.rabbitmq.com}"
      - "*.sigs.k8s.io"
      - "{support.google.com,support.apple.com,support.microsoft.com,devblogs.microsoft.com,support.mozilla.org,extensionworkshop.com,docs.redhat.com,documentation.ubuntu.com,wiki.debian.org}"
      - "{aws.amazon.com,docs.amplify.aws,azure.microsoft.com,blog.cloudflare.com,developers.googleblog.com,developers.facebook.com,developer.spotify.com,developer.paypal.com,developer.salesforce.com,docs.x.com,docs.discord.com}"
      - "{stripe.com,plaid.com,workos.com,www.algolia.com,www.meilisearch.com,appwrite.io,pocketbase.io,docs.livekit.io,www.inngest.com,trigger.dev,www.revenuecat.com,docs.obsidian.md,www.keycloak.org}"
      - "{docs.gitea.com,circleci.com,www.jenkins.io,docs.renovatebot.com,containers.dev,docs.k3s.io,docs.cilium.io,www.envoyproxy.io,mariadb.com,docs.influxdata.com,www.conventionalcommits.org,keepachangelog.com}"
      # Models
      - "{claude.com,www.claude.com,support.claude.com,anthropic.com,openai.com,cookbook.openai.com,cursor.com,docs.cursor.com,ai-sdk.dev,sdk.vercel.ai,gofastmcp.com}"
      - "{python.langchain.com,js.langchain.com,docs.llamaindex.ai,docs.crewai.com,ai.pydantic.dev,logfire.pydantic.dev,docs.litellm.ai,dspy.ai,mlflow.org,docs.wandb.ai,docs.ray.io}"
      - "{ollama.com,docs.ollama.com,openrouter.ai,docs.mistral.ai,docs.cohere.com,docs.together.ai,docs.fireworks.ai,api-docs.deepseek.com,docs.vllm.ai,docs.nvidia.com,developer.nvidia.com}"
      - "{docs.trychroma.com,docs.pinecone.io,qdrant.tech,docs.weaviate.io,neo4j.com,docs.opencv.org,spacy.io,docs.jax.dev,onnxruntime.ai,www.gradio.app}"
      - "{docs.x.ai,docs.perplexity.ai,docs.z.ai,docs.firecrawl.dev,docs.tavily.com,docs.exa.ai,elevenlabs.io,developers.deepgram.com,langfuse.com,docs.smith.langchain.com,mastra.ai,docs.unsloth.ai,lmstudio.ai,agentskills.io}"

  - id: web.secret
    action: ask-remote
    tool: [WebSearch, WebFetch]
    read_only: false
    reason: The query or the address holds a secret, which would leave this machine. Leave it out.
    risk: It sends a secret to a search engine or a web site.

tests:
  - { tool: WebSearch, input: { query: vitest mock timers }, expect: allow, rule: web.search }
  - { tool: WebFetch, input: { url: "https://docs.python.org/3/library/re.html" }, expect: allow, rule: web.documentation }
  - { tool: WebFetch, input: { url: "https://github.com/search?q=x&password=hunter2" }, expect: ask-remote, rule: web.secret }
  - { tool: WebFetch, input: { url: "https://example.com/" }, expect: ask-remote }

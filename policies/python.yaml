# Python: tests, linters, builds, and installs of what the project lists.
version: 1
extends: [afk:read/toolchains, afk:tasks]

rules:
  - id: python.tools
    action: allow
    command:
      - "{pytest,py.test,unittest,doctest,coverage,tox,nox,py_compile,compileall,tabnanny,ast,json.tool,build,sphinx-build} *"
      - "{ruff,black,isort,flake8,pylint,pyflakes,pycodestyle,mypy,pyright,basedpyright,ty,bandit,vulture,pip-audit,pip-licenses} *"
      - "{pydocstyle,autopep8,yapf,autoflake,docformatter,djlint,radon,pyrefly,deptry,interrogate,lint-imports,behave,sphinx-apidoc,pdoc} *"
      - twine check *
      - zipfile {-l,--list,-t,--test} "*"
      - "{pyinstaller,PyInstaller} *"
      - "{uvicorn,gunicorn,http.server} *"
      - "{flask,fastapi,streamlit} {run,dev,routes} *"
      - "{django-admin,django} {test,check,runserver,makemigrations,showmigrations} *"
      - alembic {current,history,heads,check,show,revision} *
    except: { command: "streamlit run {http:*,https:*} *" }

  - id: python.inline-code
    action: allow
    command: "{python,python3,py,python3.8,python3.9,python3.10,python3.11,python3.12,python3.13,python3.14} *"
    flags: [--afk-local]

  - id: python.environments
    action: allow
    command:
      - "{venv,virtualenv,pip-compile,pip-sync} *"
      - "{pip,pip3} install *"
      - uv {init,sync,lock,venv,build,export,format} *
      - uv pip {install,sync,compile} *
      - "{poetry,pdm,pipenv,rye,pixi} {install,sync,lock,build} *"
      - "{hatch,pdm,rye} {test,fmt,lint,build,run} *"
      - poetry env use *
      - uv python pin "*"
      - pyenv local *
      - prek run *
      - maturin {build,develop} *
    except: { command: uv python pin --global * }

tests:
  - { command: python -m http.server, files: { ignored: .env }, expect: ask-remote, rule: secrets.env-files }
  - { command: python -m http.server --bind 127.0.0.1, files: { ignored: .env }, expect: allow }
  - { command: python -m http.server -d site, files: { ignored: .env }, expect: allow }
  - { command: "python -c 'import pandas as pd; print(pd.read_csv(\"a.csv\").head())'", expect: allow, rule: python.inline-code }
  - { command: uv run pytest -x tests/test_a.py, expect: allow, rule: python.tools }
  - { command: .venv/bin/python -m pip install -r requirements.txt, expect: allow, rule: python.environments }
  - { command: python manage.py test, expect: allow }

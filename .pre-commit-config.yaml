# The checks of scripts/test, from the .venv that it makes. Turn them on with `.venv/bin/pre-commit install`.
repos:
  - repo: local
    hooks:
      - id: ruff-check
        name: ruff check
        language: system
        entry: .venv/bin/ruff check --fix --force-exclude
        types: [python]
      - id: ruff-format
        name: ruff format
        language: system
        entry: .venv/bin/ruff format --force-exclude
        types: [python]
      - id: mypy
        name: mypy
        language: system
        entry: .venv/bin/mypy --strict src
        files: ^(src/.*\.py|pyproject\.toml)$
        pass_filenames: false
      - id: import-rules
        name: import rules
        language: system
        entry: .venv/bin/lint-imports
        files: ^(src/.*\.py|pyproject\.toml)$
        pass_filenames: false
      - id: page-of-commands
        name: docs/commands.md is current
        language: system
        entry: .venv/bin/python scripts/document_commands.py
        files: ^(src/memory_bank/cli/|adapters/)
        pass_filenames: false

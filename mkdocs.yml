site_name: exchangeable
theme:
  name: readthedocs
hooks:
  - docs/mathml.py
exclude_docs: |
  *.py
  __pycache__
markdown_extensions:
  - pymdownx.arithmatex:
      generic: true
plugins:
  - search
  - mkdocstrings:
      handlers:
        python:
          paths: [src]
          options:
            filters: ["!^_"]
            members_order: source
            show_bases: false
            show_root_heading: true
            show_root_full_path: false
            show_source: false
            merge_init_into_class: true
            docstring_section_style: list
            docstring_options:
              warn_missing_types: false
              warn_unknown_params: false
validation:
  omitted_files: warn
  anchors: warn
nav:
  - index.md
  - tutorial.md
  - How to:
      - how-to/repl.md
      - how-to/prove-an-identity.md
      - how-to/inductive-logic.md
      - how-to/new-species.md
      - how-to/tables.md
      - how-to/tests.md
      - how-to/is-my-rule-exchangeable.md
      - how-to/test-my-sampler.md
  - Reference:
      - reference/values.md
      - reference/models.md
      - reference/distributions.md
      - reference/priors.md
      - reference/checks.md
      - reference/proofs.md
      - reference/identities.md
      - reference/asymptotics.md
      - reference/poisson-dirichlet.md
      - reference/fits.md
      - reference/good.md
      - reference/neutrality.md
      - reference/files.md
      - reference/tables.md
      - reference/figures.md
      - reference/testing.md
      - reference/command-line.md
  - API:
      - api/families.md
      - api/own-models.md
      - api/model.md
      - api/laws.md
      - api/checks.md
      - api/formulas.md
      - api/partitions.md
      - api/data.md
      - api/output.md
      - api/testing.md
      - api/values.md
  - notation.md
  - limits.md
  - benchmarks.md
  - architecture.md

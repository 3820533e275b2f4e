# The linters. ./run lint installs them in .deps/lint.
name: ipse-lint
channels:
  - conda-forge
  - nodefaults
dependencies:
  - clang=21.1.8
  - clang-tools=21.1.8
  - mypy=2.3.0
  - ruff=0.16.9
  - shellcheck=0.11.0

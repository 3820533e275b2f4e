# The linters, and Clang for the fuzzer. ./run lint installs them in .deps/lint.
name: ipse-lint
channels:
  - conda-forge
dependencies:
  - clang=22.1.0
  - clang-tools=22.1.0
  - mypy=2.3.0
  - ruff=0.16.9
  - shellcheck=0.11.0

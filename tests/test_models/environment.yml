# pip, only to download two wheels. ./run test-models installs it in .deps/test-models.
name: ipse-test-models
channels:
  - conda-forge
dependencies:
  - python=3.12
  - pip

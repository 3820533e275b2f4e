# LibTorch, for ipse-train alone. ./run installs it in .deps/training when it is first needed. It
# stands apart because its BLAS would slow every start of ipse.
name: ipse-training
channels:
  - conda-forge
dependencies:
  - libtorch=2.14.1=cpu*
  # As in .deps/build, since one process loads both.
  - libprotobuf=7.35.1

# The peers, as their makers publish them. ./run benchmark installs them in .deps/peers.
name: ipse-peers
channels:
  - conda-forge
  - nodefaults
dependencies:
  - python=3.11
  - time
  - pip
  - pip:
      - dlib-bin==20.0.1.post1
      - face_recognition_models==0.3.0
      - opencv-python-headless==4.14.0.94
      - sherpa-onnx==2.0.4
      - soundfile==0.14.0

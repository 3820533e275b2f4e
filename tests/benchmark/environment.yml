# The peers. ./run benchmark installs them in .deps/peers.
name: ipse-peers
channels:
  - conda-forge
dependencies:
  - python=3.10
  - dlib=20.0.1=cpu*
  - time
  - pip
  - pip:
      - face_recognition_models==0.3.0
      - faiss-cpu==1.16.1
      - opencv-python-headless==4.14.0.94
      - pillow-heif==1.8.1
      - sherpa-onnx==2.0.4
      - soundfile==0.14.0
      - tenseal==0.3.16

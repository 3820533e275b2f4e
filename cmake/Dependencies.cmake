find_package(CURL REQUIRED)
find_package(Eigen3 CONFIG REQUIRED)
find_package(nlohmann_json CONFIG REQUIRED)
find_package(ONNX CONFIG REQUIRED)
find_package(OpenCV 5 CONFIG REQUIRED COMPONENTS core geometry imgproc imgcodecs)
find_package(OpenSSL 3.5 REQUIRED COMPONENTS Crypto)
find_package(Threads REQUIRED)
find_package(xgboost 3 CONFIG REQUIRED)

find_package(PkgConfig REQUIRED)
pkg_check_modules(sndfile REQUIRED IMPORTED_TARGET sndfile)
pkg_check_modules(soxr REQUIRED IMPORTED_TARGET soxr)
pkg_check_modules(sqlite REQUIRED IMPORTED_TARGET sqlite3)
if(IPSE_WITH_FFMPEG)
  pkg_check_modules(ffmpeg REQUIRED IMPORTED_TARGET
    libavcodec libavformat libavutil libswresample libswscale)
endif()
if(IPSE_WITH_POSTGRESQL)
  pkg_check_modules(libpq REQUIRED IMPORTED_TARGET libpq)
endif()
if(IPSE_WITH_FFTW)
  pkg_check_modules(fftw REQUIRED IMPORTED_TARGET fftw3f)
endif()

# conda-forge's CMake package for ONNX Runtime names a folder that its headers are not in.
find_library(IPSE_ONNXRUNTIME_LIBRARY onnxruntime REQUIRED)
find_path(IPSE_ONNXRUNTIME_HEADERS onnxruntime_cxx_api.h REQUIRED
  PATH_SUFFIXES onnxruntime onnxruntime/core/session)
add_library(onnxruntime SHARED IMPORTED)
set_target_properties(onnxruntime PROPERTIES
  IMPORTED_LOCATION ${IPSE_ONNXRUNTIME_LIBRARY}
  INTERFACE_INCLUDE_DIRECTORIES ${IPSE_ONNXRUNTIME_HEADERS})

# The prefix that these come from, which for the presets is .deps/build.
cmake_path(GET IPSE_ONNXRUNTIME_LIBRARY PARENT_PATH environment)
cmake_path(GET environment PARENT_PATH environment)

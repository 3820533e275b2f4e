include(${PROJECT_SOURCE_DIR}/cmake/Shipped.cmake)
ipse_write_shipped_source(shipped.cpp)

# Under a sanitizer protobuf's headers no longer agree with its prebuilt library.
set_source_files_properties(inference/onnx_format.cpp PROPERTIES
  SKIP_PRECOMPILE_HEADERS ON COMPILE_OPTIONS -fno-sanitize=all)

file(GLOB_RECURSE sources CONFIGURE_DEPENDS *.cpp)
list(FILTER sources EXCLUDE REGEX "/src/training/|/src/fusion/boosting/|/src/media/ffmpeg/|/src/store/postgresql/")

# These loops are written for the vectoriser, which these options free. NaN still behaves.
set(vectorised ${sources})
list(FILTER vectorised INCLUDE REGEX "/(fingerprint|iris|retina|signature_image|wsq)/[a-z_]+\\.cpp$|/(nibbles|optical_flow|planes|vectors)\\.cpp$")
set_source_files_properties(${vectorised} PROPERTIES SKIP_PRECOMPILE_HEADERS ON
  COMPILE_OPTIONS "-O3;-fopenmp-simd;-fno-math-errno;-fno-trapping-math;-fcx-limited-range")

# The objects stand apart from the shared library so that tests can reach what it hides.
add_library(ipse_objects OBJECT ${sources} ${CMAKE_CURRENT_BINARY_DIR}/shipped.cpp)
target_include_directories(ipse_objects PUBLIC . ${PROJECT_SOURCE_DIR}/include)
ipse_compile_by_folder(ipse_objects)
target_precompile_headers(ipse_objects PRIVATE ${common_headers})
target_compile_definitions(ipse_objects PRIVATE IPSE_VERSION="${PROJECT_VERSION}")
target_link_libraries(ipse_objects PUBLIC
  CURL::libcurl Eigen3::Eigen nlohmann_json::nlohmann_json ONNX::onnx_proto onnxruntime
  opencv_core opencv_geometry opencv_imgcodecs opencv_imgproc OpenSSL::Crypto protobuf::libprotobuf
  PkgConfig::sndfile PkgConfig::soxr PkgConfig::sqlite Threads::Threads ${CMAKE_DL_LIBS})
if(IPSE_WITH_FFTW)
  target_link_libraries(ipse_objects PUBLIC PkgConfig::fftw)
  set_source_files_properties(signal/fft.cpp PROPERTIES COMPILE_DEFINITIONS EIGEN_FFTW_DEFAULT)
endif()

add_library(ipse SHARED)
add_library(ipse::ipse ALIAS ipse)
target_link_libraries(ipse PRIVATE ipse_objects)
target_compile_features(ipse INTERFACE cxx_std_20)
target_include_directories(ipse INTERFACE
  $<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/include>
  $<INSTALL_INTERFACE:${CMAKE_INSTALL_INCLUDEDIR}>)
set_target_properties(ipse PROPERTIES
  VERSION ${PROJECT_VERSION}
  SOVERSION ${PROJECT_VERSION_MAJOR}.${PROJECT_VERSION_MINOR})

set(exports ${CMAKE_CURRENT_BINARY_DIR}/exports.map)
set(exports_writer ${PROJECT_SOURCE_DIR}/cmake/WriteExports.cmake)
file(GLOB public_headers CONFIGURE_DEPENDS ${PROJECT_SOURCE_DIR}/include/ipse/*.hpp)
add_custom_command(OUTPUT ${exports} DEPENDS ${exports_writer} ${public_headers} VERBATIM
  COMMAND ${CMAKE_COMMAND} -DFOLDER=${PROJECT_SOURCE_DIR}/include/ipse -DOUTPUT=${exports}
    -P ${exports_writer})
target_sources(ipse PRIVATE ${exports})
target_link_options(ipse PRIVATE "LINKER:--version-script=${exports}")
set_target_properties(ipse PROPERTIES LINK_DEPENDS ${exports})

# Loaded on demand, as their libraries would slow every start.
function(ipse_add_module name folder)
  file(GLOB module_sources CONFIGURE_DEPENDS ${folder}/*.cpp)
  add_library(ipse-${name} MODULE ${module_sources})
  target_include_directories(ipse-${name} PRIVATE . ${PROJECT_SOURCE_DIR}/include)
  target_link_libraries(ipse-${name} PRIVATE ${ARGN})
  set_target_properties(ipse-${name} PROPERTIES
    LIBRARY_OUTPUT_DIRECTORY ${CMAKE_LIBRARY_OUTPUT_DIRECTORY}/ipse)
  add_dependencies(ipse ipse-${name})
  set_property(GLOBAL APPEND PROPERTY ipse_modules ipse-${name})
endfunction()
ipse_add_module(boosting fusion/boosting nlohmann_json::nlohmann_json xgboost::xgboost)
if(IPSE_WITH_FFMPEG)
  ipse_add_module(video media/ffmpeg PkgConfig::ffmpeg)
endif()
if(IPSE_WITH_POSTGRESQL)
  ipse_add_module(postgresql store/postgresql PkgConfig::libpq)
endif()

if(IPSE_WITH_TRAINING)
  add_subdirectory(training)
endif()

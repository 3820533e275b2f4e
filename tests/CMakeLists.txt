find_package(GTest CONFIG REQUIRED)
include(GoogleTest)
find_program(ffmpeg_program ffmpeg REQUIRED)
find_program(postgres_program postgres REQUIRED)

add_compile_options(-O1)  # The time goes on compiling the tests, not in their own code.

file(GLOB support_sources CONFIGURE_DEPENDS support/*.cpp)
add_library(ipse_test_support OBJECT ${support_sources})
target_include_directories(ipse_test_support PUBLIC .)
target_compile_definitions(ipse_test_support PUBLIC
  IPSE_SOURCE_FOLDER="${PROJECT_SOURCE_DIR}"
  IPSE_FFMPEG="${ffmpeg_program}"
  IPSE_POSTGRES="${postgres_program}"
  IPSE_COMMAND="$<TARGET_FILE:ipse_command>")
target_link_libraries(ipse_test_support PUBLIC ipse_objects GTest::gmock GTest::gtest)

function(add_tests program)
  add_executable(${program} ${ARGN})
  target_link_libraries(${program} PRIVATE ipse_test_support ipse_objects GTest::gmock_main)
  ipse_compile_by_folder(${program})
  target_precompile_headers(${program} PRIVATE ${common_headers} <gmock/gmock.h>)
  if(IPSE_ONLY_THREAD_TESTS)
    add_dependencies(${program} ipse-postgresql)
  else()
    add_dependencies(${program} ipse_command)
  endif()
  gtest_discover_tests(${program} DISCOVERY_MODE PRE_TEST NO_PRETTY_VALUES PROPERTIES TIMEOUT 600)
endfunction()

file(GLOB_RECURSE test_sources CONFIGURE_DEPENDS *_test.cpp)
file(GLOB training_tests CONFIGURE_DEPENDS training/*_test.cpp)
list(REMOVE_ITEM test_sources ${training_tests})
# ThreadSanitizer has nothing to say of the other tests, which take minutes to build.
if(IPSE_ONLY_THREAD_TESTS)
  foreach(source IN LISTS test_sources)
    file(STRINGS ${source} threaded REGEX "^TEST.*(Thread|Racing)")
    if(NOT threaded)
      list(REMOVE_ITEM test_sources ${source})
    endif()
  endforeach()
endif()
add_tests(ipse-tests ${test_sources})

# Apart, so that the other tests do not each wait for LibTorch to load.
if(IPSE_WITH_TRAINING)
  add_tests(ipse-training-tests ${training_tests})
  target_link_libraries(ipse-training-tests PRIVATE ipse_training)
  add_dependencies(ipse-training-tests ipse-train)
endif()

add_test(NAME Demo.GivesEveryAnswerItAnnounces COMMAND ipse-demo)
if(IPSE_INSTALL AND IPSE_BUNDLE_DEPENDENCIES)
  add_test(NAME Package.IsFoundAndRunsOutsideTheCheckout
    COMMAND bash ${CMAKE_CURRENT_SOURCE_DIR}/package/check.sh ${environment} ${PROJECT_BINARY_DIR})
  add_test(NAME Package.LeaksNothingIntoAParentProject
    COMMAND bash ${CMAKE_CURRENT_SOURCE_DIR}/package/subproject.sh ${environment})
endif()
# Only so that they are linted; the first of those tests builds them.
add_subdirectory(../examples examples EXCLUDE_FROM_ALL)

add_executable(export-campplus test_models/export_campplus.cpp test_models/state_dict.cpp)
target_include_directories(export-campplus PRIVATE .)
target_link_libraries(export-campplus PRIVATE ipse_objects)

add_executable(ipse-benchmark benchmark/main.cpp benchmark/protection.cpp benchmark/verifying.cpp)
target_link_libraries(ipse-benchmark PRIVATE ipse_objects)

# ./run fuzz builds the fuzzer with Clang. It is here too so that it is always compiled and linted.
add_library(ipse_fuzzer OBJECT fuzz/parsers.cpp)
target_link_libraries(ipse_fuzzer PRIVATE ipse_objects)
add_executable(ipse-fuzz-seeds fuzz/seeds.cpp support/finger_files.cpp support/media_files.cpp)
target_include_directories(ipse-fuzz-seeds PRIVATE .)
target_link_libraries(ipse-fuzz-seeds PRIVATE ipse_objects)

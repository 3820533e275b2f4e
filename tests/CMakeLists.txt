find_package(GTest CONFIG REQUIRED)
include(GoogleTest)

file(GLOB_RECURSE test_sources CONFIGURE_DEPENDS *_test.cpp support/*.cpp)
add_executable(ipse-tests ${test_sources})
target_include_directories(ipse-tests PRIVATE .)
target_compile_definitions(ipse-tests PRIVATE
  IPSE_SOURCE_FOLDER="${PROJECT_SOURCE_DIR}"
  IPSE_COMMAND="$<TARGET_FILE:ipse_command>")
target_link_libraries(ipse-tests PRIVATE ipse_objects GTest::gmock GTest::gtest GTest::gmock_main)
add_dependencies(ipse-tests ipse_command)
gtest_discover_tests(ipse-tests DISCOVERY_MODE PRE_TEST PROPERTIES TIMEOUT 600)

add_test(NAME Demo.GivesEveryAnswerItAnnounces COMMAND ipse-demo)
add_test(NAME Package.IsFoundAndRunsOutsideTheCheckout
  COMMAND bash ${CMAKE_CURRENT_SOURCE_DIR}/package/check.sh
    ${CMAKE_COMMAND} ${PROJECT_BINARY_DIR} ${CMAKE_CXX_COMPILER})

add_executable(export-campplus test_models/export_campplus.cpp test_models/state_dict.cpp)
target_include_directories(export-campplus PRIVATE .)
target_link_libraries(export-campplus PRIVATE ipse_objects)

add_executable(ipse-benchmark benchmark/benchmark.cpp)
target_link_libraries(ipse-benchmark PRIVATE ipse::ipse)

# ./run fuzz builds the fuzzer with Clang. It is here too so that it is always compiled and linted.
add_library(ipse_fuzzer OBJECT fuzz/parsers.cpp)
target_link_libraries(ipse_fuzzer PRIVATE ipse_objects)
add_executable(ipse-fuzz-seeds fuzz/seeds.cpp support/finger_files.cpp support/media_files.cpp)
target_include_directories(ipse-fuzz-seeds PRIVATE .)
target_link_libraries(ipse-fuzz-seeds PRIVATE ipse_objects)

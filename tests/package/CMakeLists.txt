# A user's project that takes Ipse in with FetchContent, for subproject.sh.
cmake_minimum_required(VERSION 3.28)
project(door LANGUAGES CXX)
enable_testing()

include(FetchContent)
FetchContent_Declare(ipse GIT_REPOSITORY ${REPOSITORY} GIT_TAG ${COMMIT})
FetchContent_MakeAvailable(ipse)

add_executable(door ${ipse_SOURCE_DIR}/examples/verify.cpp)
target_link_libraries(door PRIVATE ipse::ipse)

# With an installed Ipse: cmake -B build -DCMAKE_PREFIX_PATH=PREFIX && cmake --build build
cmake_minimum_required(VERSION 3.20)
project(ipse_examples LANGUAGES C CXX)

if(NOT TARGET ipse::ipse)
  find_package(ipse 0.1 REQUIRED)
endif()

file(GLOB sources *.c *.cpp)
foreach(source IN LISTS sources)
  cmake_path(GET source FILENAME name)
  string(REPLACE . - name ${name})
  add_executable(${name} ${source})
  target_link_libraries(${name} PRIVATE ipse::ipse)
endforeach()

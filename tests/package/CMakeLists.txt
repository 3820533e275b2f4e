# A user's project, built against the installed package by check.sh.
cmake_minimum_required(VERSION 3.20)
project(door LANGUAGES CXX)

find_package(ipse 0.1 REQUIRED)
add_executable(door door.cpp)
target_link_libraries(door PRIVATE ipse::ipse)

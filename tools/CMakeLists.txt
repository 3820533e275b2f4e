# The command uses only the public API.
file(GLOB command_sources CONFIGURE_DEPENDS ipse/*.cpp)
add_executable(ipse_command ${command_sources})
target_link_libraries(ipse_command PRIVATE ipse::ipse CLI11::CLI11 nlohmann_json::nlohmann_json)
set_target_properties(ipse_command PROPERTIES OUTPUT_NAME ipse)

if(IPSE_BUILD_TESTS)
  add_executable(ipse-demo demo/demo.cpp)
  target_link_libraries(ipse-demo PRIVATE ipse_objects)
endif()

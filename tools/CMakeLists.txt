find_package(CLI11 CONFIG REQUIRED)

# The command uses only the public API.
file(GLOB command_sources CONFIGURE_DEPENDS ipse/*.cpp)
list(FILTER command_sources EXCLUDE REGEX "/hand_over\\.cpp$")
add_library(ipse_commands OBJECT ${command_sources})
target_include_directories(ipse_commands PUBLIC ${PROJECT_SOURCE_DIR}/include)
target_precompile_headers(ipse_commands PRIVATE ${common_headers} <nlohmann/json.hpp>)
target_compile_options(ipse_commands PRIVATE -O1)  # They only parse and print.
target_link_libraries(ipse_commands PUBLIC CLI11::CLI11 nlohmann_json::nlohmann_json)

add_executable(ipse_command ipse/hand_over.cpp)
target_link_libraries(ipse_command PRIVATE ipse_commands ipse::ipse)
set_target_properties(ipse_command PROPERTIES OUTPUT_NAME ipse)

# The same program, but with a `train` that does the work.
if(IPSE_WITH_TRAINING)
  add_executable(ipse-train ipse-train/perturb_command.cpp ipse-train/train_command.cpp)
  target_link_libraries(ipse-train PRIVATE ipse_commands ipse_objects ipse_training)
  add_dependencies(ipse-train ipse)  # For its modules.
endif()

if(IPSE_BUILD_TESTS)
  add_executable(ipse-demo demo/demo.cpp)
  target_link_libraries(ipse-demo PRIVATE ipse_objects)
endif()

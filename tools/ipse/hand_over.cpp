#include <unistd.h>

#include <filesystem>
#include <format>
#include <system_error>

#include "commands.hpp"

namespace ipse::cli {

// Loading LibTorch takes longer than a whole verification, so only ipse-train links it.
Status train(const Request& request, const Output& /*output*/) {
  const auto program =
      std::filesystem::read_symlink("/proc/self/exe").replace_filename("ipse-train");
  execv(program.c_str(), request.argv);
  throw Error(ErrorCode::invalid_argument,
              std::format("training needs {}: {}. In a checkout, ./run train builds it",
                          program.string(), std::generic_category().message(errno)));
}

}  // namespace ipse::cli

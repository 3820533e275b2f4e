#include <unistd.h>

#include <filesystem>
#include <format>
#include <system_error>

#include "commands.hpp"

namespace ipse::cli {
namespace {

// Loading LibTorch takes longer than a whole verification, so only ipse-train links it.
[[noreturn]] void hand_over(const Request& request, std::string_view job) {
  const auto program =
      std::filesystem::read_symlink("/proc/self/exe").replace_filename("ipse-train");
  execv(program.c_str(), request.argv);
  throw Error(ErrorCode::invalid_argument,
              std::format("{} needs {}: {}. In a checkout, ./run train builds it", job,
                          program.string(), std::generic_category().message(errno)));
}

}  // namespace

Status train(const Request& request, const Output& /*output*/) {
  hand_over(request, "training");
}

Status perturb(const Request& request, const Output& /*output*/) {
  hand_over(request, "perturbing");
}

}  // namespace ipse::cli

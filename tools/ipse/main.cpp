#include <sys/resource.h>

#include <algorithm>
#include <iostream>
#include <span>

#include "output.hpp"
#include "progress_bar.hpp"

namespace ipse::cli {
namespace {

Status run(int argc, char** argv) {
  // Looked for here too, so that even a mistake in the arguments is answered in JSON.
  const std::span arguments(argv, static_cast<std::size_t>(argc));
  const Output output(std::ranges::contains(arguments, std::string_view("--json")));
  try {
    std::optional<Request> request = parse_arguments(argc, argv);
    ProgressBar bar;
    if (request) request->options.progress = std::bind_front(&ProgressBar::show, &bar);
    const Status status = request ? request->command(*request, output) : Status::done;
    if (!std::cout.flush()) throw Error(ErrorCode::bad_file, "cannot write to standard output");
    return status;
  } catch (const Error& error) {
    output.print_error(error.code(), error.what());
  } catch (const std::exception& error) {
    output.print_error(ErrorCode::internal, error.what());
  }
  return Status::error;
}

}  // namespace
}  // namespace ipse::cli

int main(int argc, char** argv) {
  // A core dump would put keys and samples on the disk.
  const rlimit none{.rlim_cur = 0, .rlim_max = 0};
  setrlimit(RLIMIT_CORE, &none);
  return static_cast<int>(ipse::cli::run(argc, argv));
}

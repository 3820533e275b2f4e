#include "progress_bar.hpp"

#include <unistd.h>

#include <algorithm>
#include <format>
#include <iostream>

namespace ipse::cli {

ProgressBar::ProgressBar() : on_terminal_(isatty(STDERR_FILENO) != 0) {}

void ProgressBar::show(std::string_view task, std::uint64_t done, std::uint64_t total) {
  const bool is_new = task != task_;
  task_ = task;
  if (!on_terminal_) {
    if (is_new && task.starts_with("downloading")) std::cerr << task << '\n';
    return;
  }
  if (done >= total) {
    erase();
    return;
  }
  const auto percent = static_cast<int>(100 * done / total);
  if (percent == percent_shown_ && !is_new) return;
  percent_shown_ = percent;
  std::cerr << std::format("\r\x1b[K[{:<25}] {:3}% {:.45}", std::string(percent / 4, '#'), percent,
                           task);
}

void ProgressBar::erase() {
  if (percent_shown_ >= 0) std::cerr << "\r\x1b[K";
  percent_shown_ = -1;
}

}  // namespace ipse::cli

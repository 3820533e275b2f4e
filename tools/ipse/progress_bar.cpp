#include "progress_bar.hpp"

#include <unistd.h>

#include <cstdlib>
#include <format>
#include <iostream>

namespace ipse::cli {
namespace {

bool can_redraw() {
  const char* kind = std::getenv("TERM");  // NOLINT(concurrency-mt-unsafe): no thread runs yet.
  return isatty(STDERR_FILENO) != 0 && (kind == nullptr || std::string_view(kind) != "dumb");
}

}  // namespace

ProgressBar::ProgressBar() : on_terminal_(can_redraw()) {}

void ProgressBar::show(std::string_view task, std::uint64_t done, std::uint64_t total) {
  const bool is_new = task != task_;
  task_ = task;
  if (is_new || done < first_done_) {
    first_done_ = done;
    began_ = Clock::now();
  }
  if (!on_terminal_) {
    if (is_new && task.starts_with("downloading")) std::cerr << task << '\n';
    return;
  }
  if (done >= total) {
    erase();
    return;
  }
  const auto percent = static_cast<int>(100 * done / total);
  const bool is_stale = Clock::now() - shown_ > std::chrono::seconds(1);
  if (percent == percent_shown_ && !is_new && !is_stale) return;
  shown_ = Clock::now();
  percent_shown_ = percent;
  std::cerr << std::format("\r\x1b[K[{:<25}] {:3}% {:.32}{}", std::string(percent / 4, '#'),
                           percent, task, time_left(done, total));
}

std::string ProgressBar::time_left(std::uint64_t done, std::uint64_t total) const {
  const std::chrono::duration<double> spent = Clock::now() - began_;
  if (spent < std::chrono::seconds(2) || done == first_done_) return "";
  const auto left =
      spent * static_cast<double>(total - done) / static_cast<double>(done - first_done_);
  return std::format(", {:%T} left", std::chrono::ceil<std::chrono::seconds>(left));
}

void ProgressBar::erase() {
  if (percent_shown_ >= 0) std::cerr << "\r\x1b[K";
  percent_shown_ = -1;
}

}  // namespace ipse::cli

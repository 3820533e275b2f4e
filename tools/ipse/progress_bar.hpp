#pragma once

#include <chrono>
#include <cstdint>
#include <string>
#include <string_view>

namespace ipse::cli {

/// On standard error. Where that is no terminal, only a download is announced, in one line.
class ProgressBar {
 public:
  ProgressBar();
  ProgressBar(const ProgressBar&) = delete;
  ProgressBar& operator=(const ProgressBar&) = delete;
  ~ProgressBar() { erase(); }

  void show(std::string_view task, std::uint64_t done, std::uint64_t total);

 private:
  using Clock = std::chrono::steady_clock;

  [[nodiscard]] std::string time_left(std::uint64_t done, std::uint64_t total) const;
  void erase();

  bool on_terminal_;
  std::string task_;
  int percent_shown_ = -1;
  std::uint64_t first_done_ = 0;  ///< A resumed task does not begin at 0.
  Clock::time_point began_;
  Clock::time_point shown_;
};

}  // namespace ipse::cli

#pragma once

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
  void erase();

  bool on_terminal_;
  std::string task_;
  int percent_shown_ = -1;
};

}  // namespace ipse::cli

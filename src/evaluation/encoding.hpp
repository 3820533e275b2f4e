#pragma once

#include <functional>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "auth/engine.hpp"
#include "evaluation/dataset.hpp"

namespace ipse {

struct EncodedEntry {
  std::optional<Template> made{};
  std::string unusable{};  ///< Why there is none.
};

struct EncodedEntries {
  std::vector<std::optional<Template>> templates;  ///< One for each entry.
  std::vector<std::string> unusable;               ///< Why, for each that has none.

  void add(EncodedEntry one);
};

enum class Scrutiny : std::uint8_t { none, spoof_checks, as_watched };

/// Only the files reach the encoders. One that is refused or unreadable does not end the run.
EncodedEntry encode_entry(const Engine& engine, const Entry& entry, Scrutiny scrutiny);
EncodedEntries encode_entries(const Engine& engine, std::span<const Entry> entries,
                              const Options& options, Scrutiny scrutiny = Scrutiny::none);

/// `parallel_for` on the threads of `options`, with its progress reported as `task`.
void run_with_progress(std::string_view task, std::size_t count, const Options& options,
                       const std::function<void(std::size_t)>& work);

}  // namespace ipse

#pragma once

#include <nlohmann/json.hpp>

#include <chrono>

/// Each job takes its settings, and gives its figures. Times are in milliseconds, on one thread.
namespace ipse::benchmark {

using Json = nlohmann::json;

double milliseconds(const auto& work) {
  const auto start = std::chrono::steady_clock::now();
  work();
  return std::chrono::duration<double, std::milli>(std::chrono::steady_clock::now() - start)
      .count();
}

/// Of `work(0)` to `work(count - 1)`, after a call that loads what it needs.
double mean_milliseconds(std::size_t count, const auto& work) {
  work(0UZ);
  const auto all = [&] {
    for (std::size_t i = 0; i < count; ++i) {
      work(i);
    }
  };
  return milliseconds(all) / static_cast<double>(count);
}

// These take "people", each with "references" and a "probe": lists of a trait and a file.

/// Enrolling, and verifying through C++ and through C. It may take a "store" for C++.
Json whole_calls(const Json& settings);
/// Each stage of a verification, with no store. It may take a "fuser".
Json stages(const Json& settings);
/// The megabytes in use after each tenth of "count" verifications.
Json soak(const Json& settings);

// These are on generated face templates.

/// One comparison, both roles together.
Json encrypted_comparison(const Json& settings);
/// Sealing and opening, with "post_quantum" keys or not.
Json envelopes(const Json& settings);
/// Stores "count" people, and writes their embeddings to "floats" for a peer.
Json fill(const Json& settings);
/// Searches for "count" probes, and writes their embeddings to "floats".
Json search(const Json& settings);

}  // namespace ipse::benchmark

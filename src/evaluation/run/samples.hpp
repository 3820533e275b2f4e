#pragma once

#include <span>
#include <string>

#include "evaluation/encoding.hpp"
#include "evaluation/run/cache.hpp"

namespace ipse {

struct CachedSamples {
  EncodedEntries encoded;
  std::string identity;  ///< Covers the pack and every file's contents.
  std::size_t found = 0;
};

/// `encode_entries` with the spoof checks, through a cache. Each shard starts at its own share of
/// the samples, and takes what the others have done. A merge encodes nothing, and throws instead.
CachedSamples encode_through(const WorkCache& cache, const Engine& engine,
                             std::span<const Entry> entries, const Protocol& protocol,
                             const Options& options);

}  // namespace ipse

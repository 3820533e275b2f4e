#pragma once

#include <cstddef>
#include <functional>
#include <mutex>

namespace ipse {

/// Calls `work(0)` to `work(count - 1)` on up to `threads` threads, or one a core for 0. If some
/// throw, the lowest index's exception is rethrown, so errors do not depend on timing.
void parallel_for(std::size_t count, unsigned threads,
                  const std::function<void(std::size_t)>& work);

/// Held while reporting progress, so that reports never overlap.
std::mutex& progress_mutex();

}  // namespace ipse

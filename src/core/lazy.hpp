#pragma once

#include <functional>
#include <memory>
#include <mutex>
#include <utility>

namespace ipse {

/// A value made on first use, once, by whichever thread comes first. If making it throws, the
/// next use tries again.
template <class T>
class Lazy {
 public:
  explicit Lazy(std::function<T()> make) : make_(std::move(make)) {}

  const T& operator*() const {
    const std::scoped_lock lock(mutex_);
    if (!value_) value_ = std::make_unique<const T>(make_());
    return *value_;
  }
  const T* operator->() const { return &**this; }

 private:
  std::function<T()> make_;
  mutable std::mutex mutex_;
  mutable std::unique_ptr<const T> value_;
};

}  // namespace ipse

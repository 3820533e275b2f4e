#pragma once

#include <cstdint>
#include <filesystem>
#include <functional>
#include <optional>
#include <string>
#include <vector>

#include "inference/tensor.hpp"
#include "ipse/options.hpp"
#include "ipse/protector.hpp"

namespace ipse::training {

struct Example {
  Tensor values;
  Secret<float> target{};  ///< What a teacher made of it, if there is one.
};

/// Where prepared examples are kept, and the keys that they are sealed with.
struct Cache {
  std::filesystem::path folder;
  Protector protector;
  Options options;
};

/// Examples that are prepared once and then read from the disk as they are needed. Only their
/// places stay in memory.
class ExampleFile {
 public:
  /// The examples of one item, absent where a sample is unusable. Called from many threads.
  using Maker = std::function<std::vector<std::optional<Example>>(std::size_t item)>;

  /// `identity` must change whenever the examples would. If the cache has them, none is made.
  ExampleFile(const Cache& cache, const std::string& identity, std::size_t items, const Maker& make,
              std::string_view task);

  [[nodiscard]] const std::string& name() const { return name_; }
  [[nodiscard]] std::size_t size() const { return places_.size(); }
  [[nodiscard]] bool has(std::size_t index) const { return places_[index].size > 0; }
  [[nodiscard]] Example read(std::size_t index) const;

 private:
  struct Place {
    std::uint64_t offset;
    std::uint32_t size;
  };

  void write(const Options& options, std::size_t items, const Maker& make,
             std::string_view task) const;

  Protector protector_;
  std::string name_;
  std::filesystem::path path_;
  std::vector<Place> places_;
};

}  // namespace ipse::training

#include "pack/model_folder.hpp"

#include <algorithm>
#include <cmath>
#include <mutex>
#include <optional>
#include <ranges>

#include "core/digest.hpp"
#include "core/locations.hpp"
#include "core/parallel.hpp"
#include "pack/download.hpp"

namespace ipse {
namespace {

// Eight-bit arithmetic moves an answer by up to a tenth; other weights move it by one or more.
constexpr double answer_tolerance = 0.3;

void check_answer(const Tensor& given, const CatalogueEntry& entry) {
  double error = 0;
  double size = 0;
  for (const auto [got, expected] : std::views::zip(given.values<float>(), entry.answer)) {
    error += (got - expected) * (got - expected);
    size += expected * expected;
  }
  const bool right = given.values<float>().size() >= entry.answer.size() &&
                     std::sqrt(error / size) < answer_tolerance;
  if (!right) fail(ErrorCode::model, "it does not compute what {} should", entry.name);
}

/// A prepared model's file: the stamp of its source, the model, and the model's digest.
class PreparedFile {
 public:
  PreparedFile(const fs::path& source, const ModelRecipe& recipe)
      : path_(source.parent_path() / "prepared" /
              std::format("{}.{}", recipe.name, recipe.revision)),
        stamp_(std::format("{} {}", fs::file_size(source),
                           fs::last_write_time(source).time_since_epoch().count())) {}

  /// Absent if it is missing, stale or damaged.
  [[nodiscard]] std::optional<Network> load() const try {
    const SecretBytes bytes = read_file(path_, largest_model);
    ByteReader reader(bytes, ErrorCode::model);
    if (reader.text() != stamp_) return std::nullopt;
    const ByteView onnx = reader.field();
    if (!std::ranges::equal(reader.field(), sha256(onnx))) return std::nullopt;
    return Network(onnx);
  } catch (const Error&) {
    return std::nullopt;
  }

  /// Does nothing in a read-only folder, where each run must prepare the model again.
  void save(ByteView onnx) const try {
    ByteWriter writer;
    writer.text(stamp_);
    writer.field(onnx);
    writer.field(sha256(onnx));
    create_folder(path_.parent_path(), Access::everyone);
    write_file(path_, writer.bytes(), Access::everyone);
  } catch (const Error&) {
    return;
  }

 private:
  fs::path path_;
  std::string stamp_;
};

}  // namespace

Tensor test_pattern(const Shape& shape, float centre, float amplitude) {
  Tensor pattern = Tensor::zeros<float>(shape);
  for (const auto& [i, value] : std::views::enumerate(pattern.values<float>())) {
    const auto [row, column] = std::div(i, shape.back());
    const auto y = static_cast<double>(row);
    const auto x = static_cast<double>(column);
    const double wave = std::sin(0.11 * y + 0.07 * x) * std::cos(0.023 * y + 0.004 * x * x);
    value = centre + amplitude * static_cast<float>(wave);
  }
  return pattern;
}

ModelFolder::ModelFolder(const Options& options)
    : given_(options.models), progress_(options.progress) {}

fs::path ModelFolder::file_of(const CatalogueEntry& entry) const {
  return models_location(given_) / entry.file;
}

Network ModelFolder::load(const ModelRecipe& recipe) const {
  const CatalogueEntry& entry = catalogue_entry(recipe.name);
  fetch_if_missing(entry);
  const fs::path source = file_of(entry);
  try {
    const PreparedFile prepared(source, recipe);
    if (auto network = prepared.load()) return std::move(*network);

    const std::string onnx =
        serialise_onnx(recipe.prepare(parse_onnx(read_file(source, largest_model))));
    Network network(bytes_of(onnx));
    check_answer(recipe.question(network), entry);
    prepared.save(bytes_of(onnx));
    return network;
  } catch (const std::exception& error) {
    fail(ErrorCode::model, "the model {} is unusable: {}. Delete it, and it is downloaded again",
         source.string(), error.what());
  }
}

void ModelFolder::fetch_if_missing(const CatalogueEntry& entry) const {
  const fs::path file = file_of(entry);
  std::error_code ignored;
  if (fs::exists(file, ignored)) return;

  // Held throughout, so that one download's bar ends before the next begins.
  const std::scoped_lock lock(progress_mutex());
  if (fs::exists(file, ignored)) return;
  try {
    create_folder(file.parent_path(), Access::everyone);
    download(entry.url(), entry.sha256, file, progress_);
  } catch (const Error& error) {
    fail(ErrorCode::model,
         "the model {} is missing, and downloading it failed: {}\n"
         "Get it from {}\nand put it in {}",
         entry.file, error.what(), entry.url(), file.parent_path().string());
  }
}

}  // namespace ipse

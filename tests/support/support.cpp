#include "support/support.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>
#include <ranges>

#include "core/locations.hpp"
#include "core/text.hpp"
#include "synthetic/writer.hpp"

namespace ipse::test {

fs::path data_folder() {
  return environment("IPSE_DATA").value_or(IPSE_SOURCE_FOLDER "/../shared/data");
}

fs::path models_folder() {
  return environment("IPSE_MODELS").value_or(IPSE_SOURCE_FOLDER "/build/test-models");
}

void WithModels::SetUp() {
  if (!std::ranges::all_of(list_models(options_), &ModelInfo::present)) {
    GTEST_SKIP() << "no models in " << models_folder() << "; run ./run test-models";
  }
}

Template WithModels::encoded(const Sample& sample) const {
  const Encoding encoding = encoder_.encode(sample);
  if (!encoding.result) throw std::runtime_error(encoding.refusal.value_or(Reason{}).message);
  return *encoding.result;
}

double WithModels::likeness(const Sample& a, const Sample& b) const {
  const std::vector<float> first = encoder_.features(encoded(a));
  const std::vector<float> second = encoder_.features(encoded(b));
  return std::inner_product(first.begin(), first.end(), second.begin(), 0.0);
}

std::string WithModels::refusal(const Sample& sample) const {
  return encoder_.encode(sample).refusal.value_or(Reason{}).code;
}

void WithRealPeople::SetUp() {
  WithModels::SetUp();
  if (!fs::is_directory(data_folder())) GTEST_SKIP() << "no real samples; set IPSE_DATA";
}

Sample signature(int writer, int attempt) {
  return Sample::signature_pen(synthetic::Writer(writer).sign(attempt));
}

Sample forgery(int writer, int attempt) {
  return Sample::signature_pen(synthetic::Writer(writer).forge(attempt));
}

std::vector<Sample> signatures(int writer, int count) {
  std::vector<Sample> samples;
  for (int attempt = 1; attempt <= count; ++attempt) {
    samples.push_back(signature(writer, attempt));
  }
  return samples;
}

Sample straight_line() {
  std::vector<PenPoint> points(60);
  for (int i = 0; i < 60; ++i) {
    points[i] = {.x = 9.0 * i, .y = 4.0 * i};
  }
  return Sample::signature_pen(points);
}

std::string codes(const std::vector<Reason>& reasons) {
  return join(reasons | std::views::transform([](const Reason& reason) {
                return reason.trait.empty() ? reason.code : reason.code + ":" + reason.trait;
              }));
}

std::string read_text(const fs::path& file) {
  return fs::file_size(file) == 0 ? "" : std::string(as_text(read_file(file, 100 * megabyte)));
}

fs::path write_text(const fs::path& file, std::string_view text) {
  fs::create_directories(file.parent_path());
  write_file(file, bytes_of(text), Access::owner);
  return file;
}

Bytes mutated(ByteView bytes, Random& random) {
  Bytes result(std::from_range, bytes);
  for (std::size_t left = 1 + random.index(3); left > 0 && result.size() > 1; --left) {
    // Half the time near the start, where the headers are.
    const std::size_t reach = random.index(2) == 0 ? std::min(result.size(), 64UZ) : result.size();
    const auto at = result.begin() + static_cast<std::ptrdiff_t>(random.index(reach));
    const std::size_t kind = random.index(8);
    if (kind == 0) {
      result.erase(at + 1, result.end());
    } else if (kind == 1) {
      result.erase(at);
    } else if (kind == 2) {
      result.insert(at, std::uint8_t{*at});
    } else {
      *at = static_cast<std::uint8_t>(random.bits());
    }
  }
  return result;
}

ScopedVariable::ScopedVariable(const char* name, const std::string& value)
    : name_(name), before_(environment(name)) {
  setenv(name, value.c_str(), 1);
}

ScopedVariable::~ScopedVariable() {
  if (before_) {
    setenv(name_, before_->c_str(), 1);
  } else {
    unsetenv(name_);
  }
}

}  // namespace ipse::test

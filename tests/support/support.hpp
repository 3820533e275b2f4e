#pragma once

#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include <filesystem>
#include <string>
#include <string_view>
#include <vector>

#include "core/bytes.hpp"
#include "core/files.hpp"
#include "core/random.hpp"
#include "core/scratch_folder.hpp"
#include "ipse/ipse.hpp"

namespace ipse::test {

/// `IPSE_DATA`, or ../shared/data beside the checkout.
fs::path data_folder();
/// `IPSE_MODELS`, or build/test-models.
fs::path models_folder();

/// Skips a test, saying so, where the models are missing.
class WithModels : public testing::Test {
 protected:
  void SetUp() override;

  ScratchFolder scratch_;
  Options options_{.store = scratch_.path() / "people.db",
                   .keys = scratch_.path() / "keys",
                   .models = models_folder()};
  Encoder encoder_{options_};

  /// Fails the test if the sample is refused.
  [[nodiscard]] Template encoded(const Sample& sample) const;
  /// The cosine of two samples' features.
  [[nodiscard]] double likeness(const Sample& a, const Sample& b) const;
  [[nodiscard]] std::string refusal(const Sample& sample) const;
};

/// Also skips where the real samples are missing.
class WithRealPeople : public WithModels {
 protected:
  void SetUp() override;
};

/// Matches a callable that throws an `Error` with this code and these words.
inline auto fails(ErrorCode code, const std::string& words = "") {
  return testing::Throws<Error>(
      testing::AllOf(testing::Property(&Error::code, code),
                     testing::Property(&Error::what, testing::HasSubstr(words))));
}

/// Signatures of a generated writer.
Sample signature(int writer, int attempt);
Sample forgery(int writer, int attempt);
/// Attempts 1 to `count`.
std::vector<Sample> signatures(int writer, int count);
Sample straight_line();

/// The codes of the reasons, and each one's trait after a colon if it has one.
std::string codes(const std::vector<Reason>& reasons);

std::string read_text(const fs::path& file);
fs::path write_text(const fs::path& file, std::string_view text);

/// The bytes with a few changed, dropped or repeated, or with their end cut off.
Bytes mutated(ByteView bytes, Random& random);

/// Sets an environment variable until the end of a scope.
class ScopedVariable {
 public:
  ScopedVariable(const char* name, const std::string& value);
  ScopedVariable(const ScopedVariable&) = delete;
  ScopedVariable& operator=(const ScopedVariable&) = delete;
  ~ScopedVariable();

 private:
  const char* name_;
  std::optional<std::string> before_;
};

}  // namespace ipse::test

#include "synthetic/people.hpp"

#include "core/fail.hpp"
#include "media/image.hpp"
#include "synthetic/eye.hpp"
#include "synthetic/finger.hpp"
#include "synthetic/page.hpp"
#include "synthetic/writer.hpp"

namespace ipse::synthetic {
namespace {

template <class Make>
std::vector<Sample> repeated(std::size_t attempts, const Make& make) {
  std::vector<Sample> samples;
  samples.reserve(attempts);
  for (std::size_t attempt = 0; attempt < attempts; ++attempt) {
    samples.push_back(make(attempt));
  }
  return samples;
}

}  // namespace

GeneratedPerson generate_person(const std::string& trait, std::uint64_t seed,
                                std::size_t attempts) {
  if (trait == "fingerprint") {
    const Finger finger(seed);
    const auto press = [&](std::size_t i) { return sample_of(trait, finger.press(i).picture); };
    return {repeated(attempts, press), {}};
  }
  if (trait == "iris") {
    const Eye eye(seed);
    const auto shoot = [&](std::size_t i) { return sample_of(trait, eye.shoot(i).picture); };
    return {repeated(attempts, shoot), {}};
  }
  if (trait != "signature-pen" && trait != "signature-image") {
    fail(ErrorCode::invalid_argument, "there is no generator of {} samples", trait);
  }
  const Writer writer(seed);
  const auto captured = [&](const Trace& trace) {
    return trait == "signature-pen" ? Sample::signature_pen(trace)
                                    : sample_of(trait, on_paper(trace));
  };
  return {repeated(attempts, [&](std::size_t i) { return captured(writer.sign(i)); }),
          repeated(attempts, [&](std::size_t i) { return captured(writer.forge(i)); })};
}

}  // namespace ipse::synthetic

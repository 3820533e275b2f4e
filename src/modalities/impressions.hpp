#pragma once

#include <algorithm>
#include <limits>
#include <memory>
#include <vector>

#include "core/bytes.hpp"
#include "modalities/trait.hpp"

namespace ipse {

/// An encoder that cannot average its references, as each shows another part of a finger or an eye.
/// The score is that of the reference that suits the probe best. `Impression` is made from a
/// template's bytes, and `match` compares two.
template <class Impression>
class ImpressionEncoder : public TraitEncoder {
 public:
  [[nodiscard]] std::unique_ptr<Prepared> prepare(std::span<const Template> templates) const final {
    auto set = std::make_unique<Set>();
    for (const Template& one : templates) {
      set->members.push_back({make_impression(one.bytes), one.quality});
    }
    return set;
  }

  [[nodiscard]] Comparison compare(const Prepared& references, const Prepared& probe) const final {
    const Member& offered = static_cast<const Set&>(probe).members.front();
    Comparison best{.score = std::numeric_limits<float>::lowest()};
    for (const auto& [impression, quality] : static_cast<const Set&>(references).members) {
      const float score = match(*impression, *offered.impression);
      if (score <= best.score) continue;
      best = {score, std::min(quality, offered.quality), std::max(quality, offered.quality)};
    }
    return best;
  }

 protected:
  [[nodiscard]] virtual std::unique_ptr<Impression> make_impression(ByteView bytes) const = 0;

 private:
  struct Member {
    std::unique_ptr<Impression> impression;
    float quality;
  };
  struct Set : Prepared {
    std::vector<Member> members;
  };
};

}  // namespace ipse

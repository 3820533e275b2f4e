#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "ipse/sample.hpp"

namespace ipse::synthetic {

struct GeneratedPerson {
  std::vector<Sample> genuine;
  std::vector<Sample> forgeries;  ///< As many again, of a trait that can be forged.
};

/// Throws if the trait has no generator.
GeneratedPerson generate_person(const std::string& trait, std::uint64_t seed, std::size_t attempts);

}  // namespace ipse::synthetic

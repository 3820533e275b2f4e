#pragma once

#include <cstdint>
#include <string>

#include "ipse/secret.hpp"

namespace ipse {

/// What one encoder keeps of one sample. Biometric data in the clear: seal it before storing it.
struct Template {
  enum class Origin : std::uint8_t {
    anchor,     ///< From an enrolment.
    refreshed,  ///< From a later accept.
  };

  std::string trait;
  std::string encoder;  ///< Covers the preprocessing too. Only this encoder can read `bytes`.
  SecretBytes bytes;
  float quality = 0;  ///< 0 is barely usable, 1 is good.
  Origin origin = Origin::anchor;
  /// Which of the person's fingers or eyes it shows, from 1, as enrolling numbers them. Templates
  /// with 0 are sorted into fingers or eyes each time that they are compared.
  std::uint8_t instance = 0;

  friend bool operator==(const Template&, const Template&) = default;
};

}  // namespace ipse

#pragma once

#include <exception>
#include <optional>
#include <string>
#include <vector>

#include "core/lazy.hpp"
#include "ipse/authenticator.hpp"
#include "ipse/encoder.hpp"
#include "ipse/fuser.hpp"
#include "ipse/ipse.h"

struct ipse_options {
  ipse::Options options{};
  std::string preset{};
  bool explain = false;
  std::exception_ptr failure{};
};

struct ipse_samples {
  std::vector<ipse::Sample> samples{};
  std::optional<double> dpi{};
  ipse::Context context{};
  std::exception_ptr failure{};
};

struct ipse_authenticator {
  ipse::Authenticator authenticator;
  bool explain;
  ipse::Lazy<ipse::Encoder> encoder;
  ipse::Lazy<ipse::Fuser> fuser;
};

struct ipse_result {
  ipse::Decision decision{};
  ipse::Explanation explanation{};
  std::optional<ipse::PersonId> person{};
  bool enrolled = false;
};

struct ipse_people {
  std::vector<ipse::Person> people;
};

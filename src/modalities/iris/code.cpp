#include "modalities/iris/code.hpp"

#include <cmath>
#include <vector>

#include "core/fail.hpp"
#include "core/statistics.hpp"
#include "modalities/iris/parameters.hpp"
#include "modalities/iris/unwrapping.hpp"

namespace ipse::iris {
namespace {

using namespace parameters;

/// Sets one 16-bit part of each word.
void add_signs(const Plane& response, const Plane& clear, unsigned part, Code& code) {
  const auto value = [&](int row, int column) {
    return response(2 * row, column) + response(2 * row + 1, column);
  };
  const auto shows = [&](int row, int column) {
    return clear(2 * row, column) + clear(2 * row + 1, column) > 2 * least_clear;
  };
  std::vector<float> sizes{0};
  for (int row = 0; row < code_rows; ++row) {
    for (int column = 0; column < code_columns; column += 3) {
      if (shows(row, column)) sizes.push_back(std::abs(value(row, column)));
    }
  }
  const float fragile = quantile(sizes, fragile_share);
  for (int row = 0; row < code_rows; ++row) {
    const std::uint64_t bit = 1ULL << (part * code_rows + row);
    for (int column = 0; column < code_columns; ++column) {
      const bool sure = shows(row, column) && std::abs(value(row, column)) > fragile;
      code.mask[column] |= sure ? bit : 0;
      code.bits[column] |= sure && value(row, column) > 0 ? bit : 0;
    }
  }
}

}  // namespace

Plane texture_of(const Sheet& sheet) {
  const auto mean = [&](const Plane& values, float columns, float rows) -> Plane {
    return blur_around(values.mul(sheet.clear), columns, rows) /
           (blur_around(sheet.clear, columns, rows) + 1e-6);
  };
  const Plane detail = sheet.light - mean(sheet.light, shade_sigma, 0.5F);
  const Plane size = cv::abs(detail);
  const double usual = size.dot(sheet.clear) / (cv::sum(sheet.clear)[0] + 1) + 1e-6;
  const Plane even = detail / ((mean(size, contrast_sigma, 3) + usual) / 2);
  return Plane(cv::min(cv::max(even, -clip_level), clip_level)).mul(sheet.clear);
}

Code make_code(const Sheet& sheet) {
  const Plane texture = texture_of(sheet);
  Code code{Secret<std::uint64_t>(code_columns), Secret<std::uint64_t>(code_columns)};
  unsigned part = 0;
  for (const float wavelength : {short_wavelength, long_wavelength}) {
    const Plane bell = gaussian(envelope * wavelength);
    const Plane radial = gaussian(radial_sigma);
    const Plane clear = filter_around(sheet.clear, bell, radial);
    for (const float phase : {0.0F, pi / 2}) {
      Plane wavelet = bell.clone();
      for (int i = 0; i < wavelet.rows; ++i) {
        const int offset = i - wavelet.rows / 2;
        wavelet(i) *= std::cos(2 * pi * static_cast<float>(offset) / wavelength + phase);
      }
      wavelet -= cv::sum(wavelet)[0] * bell;
      add_signs(filter_around(texture, wavelet, radial), clear, part++, code);
    }
  }
  return code;
}

SecretBytes Code::to_bytes() const {
  SecretBytes bytes(std::from_range, bytes_of(bits));
  bytes.append_range(bytes_of(mask));
  return bytes;
}

Code Code::from_bytes(ByteView bytes) {
  if (bytes.size() != 2UZ * code_columns * sizeof(std::uint64_t)) {
    fail(ErrorCode::invalid_argument, "an iris template has the wrong size");
  }
  ByteReader reader(bytes, ErrorCode::invalid_argument);
  Code code;
  for (auto* words : {&code.bits, &code.mask}) {
    words->resize(code_columns);
    for (std::uint64_t& word : *words) {
      word = reader.read<std::uint64_t>();
    }
  }
  return code;
}

}  // namespace ipse::iris

#pragma once

#include <opencv2/core.hpp>

#include <cstdint>
#include <memory>
#include <string_view>
#include <vector>

#include "inference/tensor.hpp"
#include "modalities/trait.hpp"
#include "signal/matrix.hpp"
#include "signal/planes.hpp"

namespace ipse {

class TrunkNetwork;

/// The method of an encoder that is a trained network and nothing else, on a trait's usual input.
inline constexpr std::string_view trunks_method = "trunks-1";

/// A capture in the form that training keeps and augments.
struct View {
  Tensor values;  ///< A picture is [channels, rows, columns]; a sequence is [channels, steps].
  float quality = 0;
};

/// How a trait is shown to the shared trunks, and the shape of its own stem and head.
struct Viewer {
  enum class Kind : std::uint8_t {
    picture,   ///< For the convolutional trunk. The rest are for the recurrent one.
    spectrum,  ///< Logarithms of energy, a row a band.
    trace,     ///< Rows of x and y. Which way y points is not known.
    waveform,  ///< One row of sound.
  };
  /// Two channels of a picture: the cosine and sine of `harmonic` times an angle within it.
  struct Direction {
    int channel;
    int harmonic;
  };

  std::string_view name{};                  ///< As a recipe's `input`. The usual one has none.
  std::string_view method = trunks_method;  ///< Of its encoders.
  /// Names what `view` gives. Viewers that agree on it share their prepared samples.
  std::string_view views = trunks_method;
  Kind kind = Kind::picture;
  Gated<View> (*view)(const Capture& capture) = nullptr;
  /// The last step before the network, after any augmentation. Null if there is none.
  Tensor (*finish)(const Tensor& values) = nullptr;
  Shape input;  ///< What `finish` gives. Sound may have any number of steps.

  int stride = 2;       ///< Of the stem.
  cv::Size grid{1, 1};  ///< The cells that a picture's head pools into.
  int local_size = 0;   ///< The length of the features kept for each place or moment, if any are.

  std::vector<Direction> directions{};
  bool mirror_keeps_identity = false;
  bool wraps = false;  ///< A picture's last column is next to its first.

  /// The trait's own matcher with the network at its side, if it has one.
  std::string_view pair{};
  std::unique_ptr<TraitEncoder> (*make_pair)(TrunkNetwork network) = nullptr;

  std::vector<Viewer> others{};  ///< The trait's other inputs.

  /// This one or another that has that name, or that method. Null if none has.
  [[nodiscard]] const Viewer* find(std::string_view Viewer::* member, std::string_view value) const;

  [[nodiscard]] bool hears() const { return kind == Kind::spectrum || kind == Kind::waveform; }
  [[nodiscard]] Tensor finished(const Tensor& values) const {
    return finish == nullptr ? values : finish(values);
  }
};

Tensor stacked(const std::vector<Plane>& planes);
/// An 8-bit picture's channels, from 0 to 1.
Tensor planes_from(const cv::Mat& image);
/// Copies.
std::vector<Plane> planes_of(const Tensor& picture);

Tensor tensor_of(const RowMatrix& rows);
/// The first axis as rows, and the others as columns.
Eigen::Map<const RowMatrix> rows_of(const Tensor& tensor);

}  // namespace ipse

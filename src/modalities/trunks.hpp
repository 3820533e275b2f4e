#pragma once

#include <functional>
#include <memory>

#include "core/lazy.hpp"
#include "inference/network.hpp"
#include "modalities/trunk_sizes.hpp"
#include "modalities/viewer.hpp"

namespace ipse {

struct TrunkFeatures {
  Series embedding{};  ///< Of length 1.
  Series trunk{};      ///< The shared layers' output, averaged over places or moments.
  Series head{};       ///< The same of the trait's own layers.
  /// A column of length 1 for each place, row by row, or for each moment. A trace has two of these:
  /// as it came, and turned over. Empty unless the viewer asks for them.
  std::vector<RowMatrix> local{};

  /// The embedding, the trunk's features and the head's.
  [[nodiscard]] Secret<float> flattened() const;

  /// In a byte for each number of the embedding and of `local`, and then the rest as floats.
  void write_rounded(ByteWriter& writer) const;
  /// `local` had `count` matrices of this size.
  static TrunkFeatures read_rounded(ByteReader& reader, int count, Eigen::Index rows,
                                    Eigen::Index columns);
};

/// One trait's stem and head around a shared trunk. Cheap to copy; loaded on first use.
class TrunkNetwork {
 public:
  TrunkNetwork(const Viewer& viewer, std::function<Network()> load);

  [[nodiscard]] const Viewer& viewer() const { return *viewer_; }
  /// `values` are a view's.
  [[nodiscard]] TrunkFeatures run(const Tensor& values) const;

 private:
  const Viewer* viewer_;
  std::shared_ptr<const Lazy<Network>> network_;
};

/// Its template is the embedding, then the trunk's features and the head's.
std::unique_ptr<TraitEncoder> make_trunk_encoder(TrunkNetwork network,
                                                 const Projection& projection);

}  // namespace ipse

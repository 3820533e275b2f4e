#include "modalities/viewer.hpp"

#include <algorithm>

namespace ipse {

const Viewer* Viewer::find(std::string_view Viewer::* member, std::string_view value) const {
  if (this->*member == value) return this;
  const auto found = std::ranges::find(others, value, member);
  return found == others.end() ? nullptr : &*found;
}

Tensor stacked(const std::vector<Plane>& planes) {
  const cv::Size size = planes.front().size();
  Tensor tensor = Tensor::zeros<float>({std::ssize(planes), size.height, size.width});
  float* next = tensor.values<float>().data();
  for (const Plane& plane : planes) {
    plane.copyTo(Plane(size.height, size.width, next));
    next += size.area();
  }
  return tensor;
}

Tensor planes_from(const cv::Mat& image) {
  cv::Mat scaled;
  image.convertTo(scaled, CV_32F, 1.0 / 255);
  std::vector<Plane> planes;
  cv::split(scaled, planes);
  return stacked(planes);
}

std::vector<Plane> planes_of(const Tensor& picture) {
  std::vector<Plane> planes;
  planes.reserve(picture.shape[0]);
  for (Eigen::Index k = 0; k < picture.shape[0]; ++k) {
    const auto channel = rows_of(picture).row(k);
    Plane& plane =
        planes.emplace_back(static_cast<int>(picture.shape[1]), static_cast<int>(picture.shape[2]));
    Series::Map(plane[0], channel.size()) = channel;
  }
  return planes;
}

Tensor tensor_of(const RowMatrix& rows) {
  return {ElementType::float32, {rows.rows(), rows.cols()}, {std::from_range, bytes_of(rows)}};
}

Eigen::Map<const RowMatrix> rows_of(const Tensor& tensor) {
  const auto values = tensor.values<float>();
  return {values.data(), tensor.shape.at(0), std::ssize(values) / tensor.shape[0]};
}

}  // namespace ipse

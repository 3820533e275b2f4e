#include "media/heic.hpp"

#include "core/module.hpp"
#include "media/ffmpeg/decoding.hpp"
#include "media/image.hpp"

namespace ipse::heic {
namespace {

HeicShape shape_of(ByteView file) {
  HeicShape shape;
  module_function<decltype(ipse_heic_shape)>("video", "ipse_heic_shape")(file, shape);
  return shape;
}

}  // namespace

ImageHeader read_header(ByteView file) {
  const HeicShape shape = shape_of(file);
  return {ImageFormat::heic, shape.width, shape.height};
}

cv::Mat decode(ByteView file, int reduction) {
  const auto [width, height, orientation] = shape_of(file);
  const cv::Mat canvas(cv::divUp(height, reduction), cv::divUp(width, reduction), CV_8UC3,
                       cv::Scalar::all(255));
  module_function<decltype(ipse_decode_heic)>("video", "ipse_decode_heic")(
      file, reduction, {canvas.data, canvas.cols, canvas.rows, static_cast<int>(canvas.step)});
  return turned_upright(canvas, orientation);
}

}  // namespace ipse::heic

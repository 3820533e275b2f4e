#include "media/image.hpp"

#include <opencv2/imgcodecs.hpp>
#include <opencv2/imgproc.hpp>

#include <algorithm>
#include <array>
#include <bit>
#include <mutex>

#include "core/fail.hpp"
#include "core/files.hpp"
#include "media/heic.hpp"
#include "media/sample_content.hpp"
#include "media/wsq/wsq.hpp"

namespace ipse {
namespace {

cv::Mat to_8_bits(const cv::Mat& image) {
  if (image.depth() == CV_8U) return image;
  double full_scale = 1;
  if (image.depth() == CV_16U) {
    // Cameras put 10, 12 or 14 bits in a 16-bit file without scaling them.
    const auto brightest = static_cast<unsigned>(cv::norm(image, cv::NORM_INF));
    full_scale = std::bit_ceil(std::max(brightest, 255U) + 1) - 1;
  } else if (image.depth() != CV_32F && image.depth() != CV_64F) {
    fail(ErrorCode::bad_file, "only 8-bit, 16-bit and floating-point pixels are read");
  }
  cv::Mat converted;
  image.convertTo(converted, CV_8U, 255 / full_scale);
  return converted;
}

cv::Mat on_white(const cv::Mat& bgra) {
  cv::Mat bgr(bgra.size(), CV_8UC3);
  for (int y = 0; y < bgra.rows; ++y) {
    const auto* from = bgra.ptr<cv::Vec4b>(y);
    auto* to = bgr.ptr<cv::Vec3b>(y);
    for (int x = 0; x < bgra.cols; ++x) {
      for (int c = 0; c < 3; ++c) {
        to[x][c] = static_cast<uchar>(255 - (255 - from[x][c]) * from[x][3] / 255);
      }
    }
  }
  return bgr;
}

cv::Mat converted(const cv::Mat& image, cv::ColorConversionCodes code) {
  cv::Mat result;
  cv::cvtColor(image, result, code);
  return result;
}

cv::Mat without_alpha(const cv::Mat& image) {
  if (image.channels() % 2 == 1) return image;
  if (image.channels() == 4) return on_white(image);
  cv::Mat grey;
  cv::extractChannel(image, grey, 0);
  return grey;
}

cv::Mat from_memory(const RawImage& raw) {
  // OpenCV has no constant view; nothing writes through this one.
  const cv::Mat view(raw.height, raw.width, CV_8UC(channel_count(raw.format)),
                     const_cast<std::uint8_t*>(raw.pixels.data()));
  if (raw.format == PixelFormat::rgb) return converted(view, cv::COLOR_RGB2BGR);
  if (raw.format == PixelFormat::rgba) return on_white(converted(view, cv::COLOR_RGBA2BGRA));
  return without_alpha(view);
}

int jpeg_mode(int reduction) {
  if (reduction == 8) return cv::IMREAD_REDUCED_COLOR_8;
  if (reduction == 4) return cv::IMREAD_REDUCED_COLOR_4;
  return reduction == 2 ? cv::IMREAD_REDUCED_COLOR_2 : cv::IMREAD_ANYCOLOR;
}

// Only IMREAD_UNCHANGED keeps alpha, and it leaves EXIF rotation to us.
cv::Mat decode_with_alpha(cv::InputArray file) {
  std::vector<int> kinds;
  std::vector<std::vector<uchar>> metadata;
  cv::Mat image = cv::imdecodeWithMetadata(file, kinds, metadata, cv::IMREAD_UNCHANGED);
  if (image.empty()) return image;
  const auto exif = std::ranges::find(kinds, cv::IMAGE_METADATA_EXIF);
  const int orientation =
      exif == kinds.end() ? 1 : exif_orientation(metadata[exif - kinds.begin()]);
  return turned_upright(without_alpha(to_8_bits(image)), orientation);
}

}  // namespace

void keep_opencv_on_one_thread() {
  static std::once_flag once;
  std::call_once(once, [] { cv::setNumThreads(0); });
}

Picture::Picture(const Sample& sample) : sample_(sample) {
  keep_opencv_on_one_thread();
  if (const auto* raw = std::get_if<RawImage>(&sample.content().value)) {
    long_side_ = std::max(raw->width, raw->height);
    return;
  }
  file_ = file_bytes(sample, largest_file);
  header_ = is_heic(file_) ? heic::read_header(file_) : read_image_header(file_);
  check_image_size(header_->width, header_->height);
  long_side_ = static_cast<int>(std::max(header_->width, header_->height));
}

cv::Mat Picture::decode(int least_long_side) const {
  return to_bgr(decode_any_colour(least_long_side));
}

cv::Mat Picture::decode_any_colour(int least_long_side) const {
  // OpenCV sets up its codecs at first use, behind a guard that ThreadSanitizer cannot see.
  [[maybe_unused]] static const bool codecs_are_ready = cv::haveImageWriter(".png");
  if (!header_) return from_memory(std::get<RawImage>(sample_.content().value));
  if (header_->format == ImageFormat::wsq) {
    SecretBytes pixels = wsq::decode(file_);
    const cv::Size size(static_cast<int>(header_->width), static_cast<int>(header_->height));
    return cv::Mat(size, CV_8U, pixels.data()).clone();
  }
  const int reduction = std::bit_floor(std::clamp<unsigned>(long_side_ / least_long_side, 1, 8));
  if (header_->format == ImageFormat::heic) return heic::decode(file_, reduction);
  const cv::_InputArray file(file_.data(), static_cast<int>(file_.size()));
  try {
    cv::Mat image = header_->format == ImageFormat::jpeg ? cv::imdecode(file, jpeg_mode(reduction))
                                                         : decode_with_alpha(file);
    if (image.empty()) fail(ErrorCode::bad_file, "the picture is truncated or damaged");
    return image;
  } catch (const cv::Exception& error) {
    fail(ErrorCode::bad_file, "the picture cannot be decoded: {}", error.err);
  }
}

cv::Mat turned_upright(const cv::Mat& stored, int orientation) {
  cv::Mat image = orientation > 4 ? cv::Mat(stored.t()) : stored;
  const int mirroring = (orientation - 1) % 4;  // none, left to right, both ways, top to bottom
  if (mirroring == 0) return image;
  cv::Mat mirrored;
  cv::flip(image, mirrored, std::array{1, -1, 0}[mirroring - 1]);
  return mirrored;
}

cv::Mat rescale(const cv::Mat& image, double factor) {
  const cv::Size size(std::max(1, cvRound(image.cols * factor)),
                      std::max(1, cvRound(image.rows * factor)));
  cv::Mat scaled;
  cv::resize(image, scaled, size, 0, 0, factor < 1 ? cv::INTER_AREA : cv::INTER_LINEAR);
  return scaled;
}

cv::Mat patch_around(const cv::Mat& image, cv::Point middle, int side) {
  const int half = side / 2;
  const cv::Matx23d shift(1, 0, half - middle.x, 0, 1, half - middle.y);
  cv::Mat patch;
  cv::warpAffine(image, patch, shift, {side, side}, cv::INTER_NEAREST, cv::BORDER_REPLICATE);
  return patch;
}

cv::Mat to_grey(const cv::Mat& image) {
  return image.channels() == 1 ? image : converted(image, cv::COLOR_BGR2GRAY);
}

cv::Mat to_bgr(const cv::Mat& image) {
  return image.channels() == 3 ? image : converted(image, cv::COLOR_GRAY2BGR);
}

Sample sample_of(std::string trait, const cv::Mat& image) {
  const std::size_t size = image.step * (image.rows - 1) + image.cols * image.elemSize();
  const PixelFormat format = image.channels() == 1 ? PixelFormat::grey : PixelFormat::bgr;
  return Sample::from_image(std::move(trait),
                            {{image.data, size}, image.cols, image.rows, format, image.step});
}

cv::Mat thumbnail(const Sample& sample) {
  constexpr int long_side = 1024;
  const cv::Mat image = Picture(sample).decode_any_colour(long_side);
  return rescale(image,
                 std::min(1.0, static_cast<double>(long_side) / std::max(image.rows, image.cols)));
}

SecretBytes png_file(const cv::Mat& image) {
  Bytes file;
  cv::imencode(".png", image, file);
  return {std::from_range, file};
}

}  // namespace ipse

#include "support/media_files.hpp"

#include <sndfile.h>
#include <opencv2/imgcodecs.hpp>

#include <cmath>
#include <numbers>

#include "core/files.hpp"
#include "core/scratch_folder.hpp"

#include "media/image.hpp"

namespace ipse::test {

Bytes image_file(const std::string& extension, const cv::Mat& image) {
  Bytes file;
  cv::imencode(extension, image, file);
  return file;
}

Bytes oriented_file(const std::string& extension, const cv::Mat& upright, int orientation) {
  // From the EXIF standard's table of where the stored first row and column belong.
  cv::Mat stored = upright.clone();
  if (orientation == 2 || orientation == 5) cv::flip(stored, stored, 1);
  if (orientation == 4 || orientation == 7) cv::flip(stored, stored, 0);
  if (orientation == 3) cv::rotate(stored, stored, cv::ROTATE_180);
  if (orientation == 8) cv::rotate(stored, stored, cv::ROTATE_90_CLOCKWISE);
  if (orientation >= 5 && orientation <= 7) {
    cv::rotate(stored, stored, cv::ROTATE_90_COUNTERCLOCKWISE);
  }
  return marked_file(extension, stored, orientation);
}

Bytes marked_file(const std::string& extension, const cv::Mat& stored, int orientation) {
  const auto value = static_cast<std::uint8_t>(orientation);
  const std::vector<Bytes> exif = {{'M', 'M', 0, 42, 0, 0, 0,     8, 0, 1, 0x01, 0x12, 0,
                                    3,   0,   0, 0,  1, 0, value, 0, 0, 0, 0,    0,    0}};
  Bytes file;
  cv::imencodeWithMetadata(extension, stored, {cv::IMAGE_METADATA_EXIF}, exif, file);
  return file;
}

double difference(const cv::Mat& a, const cv::Mat& b) {
  return a.size() == b.size() ? cv::norm(a, b, cv::NORM_L1) / static_cast<double>(3 * a.total())
                              : 255;
}

Sample face_in_memory(const cv::Mat& bgr) {
  return sample_of("face", bgr);
}

Bytes audio_file(int format, std::span<const float> interleaved, int rate, int channels) {
  const ScratchFolder folder;
  const fs::path path = folder.path() / "audio";
  SF_INFO info{};
  info.samplerate = rate;
  info.channels = channels;
  info.format = format;
  SNDFILE* file = sf_open(path.c_str(), SFM_WRITE, &info);
  if (file == nullptr) throw std::runtime_error(sf_strerror(nullptr));
  sf_write_float(file, interleaved.data(), std::ssize(interleaved));
  sf_close(file);
  return {std::from_range, read_file(path, 100 * megabyte)};
}

Bytes fpg_file(std::span<const PenPoint> points, int bits) {
  ByteWriter file;
  const auto write = [&]<class Number>(std::initializer_list<Number> values) {
    for (const Number value : values) {
      file.write(value);
    }
  };
  using Short = std::initializer_list<std::uint16_t>;
  using Long = std::initializer_list<std::uint32_t>;
  file.raw(bytes_of(std::string_view("FPG ")));
  write(Short{60, 4, 0, 1, 0, 0, static_cast<std::uint16_t>(bits)});  // Size, format, channels.
  write(Long{0, 0, 5, static_cast<std::uint32_t>(points.size())});
  write(Short{0});
  write(Long{100, 0, 0, 0, 0, 0});
  for (const PenPoint& point : points) {
    for (const double value : {point.x, point.y, point.pressure.value_or(0), 135.0, 70.0}) {
      if (bits == 16) file.write(static_cast<std::int16_t>(value));
      if (bits == 32) file.write(static_cast<float>(value));
    }
  }
  return {file.bytes().begin(), file.bytes().end()};
}

std::vector<float> sine(double hz, double seconds, int rate) {
  std::vector<float> samples(static_cast<std::size_t>(seconds * rate));
  for (std::size_t i = 0; i < samples.size(); ++i) {
    samples[i] = static_cast<float>(
        0.4 * std::sin(2 * std::numbers::pi * hz * static_cast<double>(i) / rate));
  }
  return samples;
}

}  // namespace ipse::test

#include "c/boundary.hpp"
#include "c/handles.hpp"
#include "media/sample_content.hpp"

namespace ipse::c {
namespace {

template <class Make>
ipse_status add(ipse_samples* samples, const Make& make) {
  return changing(samples, "samples", [&](ipse_samples& to) { to.samples.push_back(make()); });
}

PixelFormat pixel_format(ipse_pixel_format format) {
  switch (format) {
    case IPSE_GREY:
      return PixelFormat::grey;
    case IPSE_RGB:
      return PixelFormat::rgb;
    case IPSE_BGR:
      return PixelFormat::bgr;
    case IPSE_RGBA:
      return PixelFormat::rgba;
    case IPSE_BGRA:
      return PixelFormat::bgra;
    default:
      fail(ErrorCode::invalid_argument, "there is no pixel format {}", format);
  }
}

}  // namespace
}  // namespace ipse::c

namespace c = ipse::c;

ipse_samples* ipse_samples_new() {
  ipse_samples* samples = nullptr;
  c::giving(&samples, [] { return ipse_samples{}; });
  return samples;
}

void ipse_samples_free(ipse_samples* samples) {
  delete samples;
}

ipse_status ipse_samples_add_file(ipse_samples* samples, const char* trait, const char* path) {
  return c::add(samples, [&] {
    return ipse::Sample::from_file(c::given(trait, "trait"), c::given(path, "path"));
  });
}

ipse_status ipse_samples_add_bytes(ipse_samples* samples, const char* trait, const void* bytes,
                                   size_t size) {
  return c::add(samples, [&] {
    const auto file = c::buffer<std::uint8_t>(bytes, size, "bytes");
    ipse::check_file_size(size, ipse::largest_file);  // Before it is copied.
    return ipse::Sample::from_bytes(c::given(trait, "trait"), file);
  });
}

ipse_status ipse_samples_add_pixels(ipse_samples* samples, const char* trait, const uint8_t* pixels,
                                    size_t size, int32_t width, int32_t height, size_t stride,
                                    ipse_pixel_format format) {
  return c::add(samples, [&] {
    const ipse::ImageView image{c::buffer<std::uint8_t>(pixels, size, "pixels"), width, height,
                                c::pixel_format(format), stride};
    return ipse::Sample::from_image(c::given(trait, "trait"), image);
  });
}

ipse_status ipse_samples_add_pcm_int16(ipse_samples* samples, const int16_t* pcm, size_t count,
                                       int32_t rate, int32_t channels) {
  return c::add(samples, [&] {
    return ipse::Sample::voice(c::buffer<std::int16_t>(pcm, count, "pcm"), rate, channels);
  });
}

ipse_status ipse_samples_add_pcm_float(ipse_samples* samples, const float* pcm, size_t count,
                                       int32_t rate, int32_t channels) {
  return c::add(samples, [&] {
    return ipse::Sample::voice(c::buffer<float>(pcm, count, "pcm"), rate, channels);
  });
}

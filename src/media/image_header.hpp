#pragma once

#include <cstdint>

#include "core/bytes.hpp"

namespace ipse {

enum class ImageFormat : std::uint8_t { jpeg, png, webp, tiff, bmp, pnm, wsq, heic };

struct ImageHeader {
  ImageFormat format;
  long long width;
  long long height;
  double dpi = 0;  ///< As the file states it, often wrongly. 0 if it does not.
};

inline bool has_at(ByteView file, std::size_t at, std::string_view magic) {
  return file.size() >= at && as_text(file).substr(at).starts_with(magic);
}

/// Reads a picture's size without decoding it, which OpenCV cannot do, so that a small file that
/// unpacks to gigabytes is refused at once. Throws for any other format, which also keeps
/// untrusted bytes away from OpenCV's other decoders.
ImageHeader read_image_header(ByteView file);

/// Whether the bytes are a still picture in MP4's boxes, whose header only `heic` can read.
bool is_heic(ByteView file);

/// The orientation, 1 to 8, in an EXIF block. 1 if it has none or is damaged.
int exif_orientation(ByteView exif);

}  // namespace ipse

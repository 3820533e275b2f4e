#pragma once

#include <opencv2/core.hpp>

#include <span>
#include <string>
#include <vector>

#include "core/bytes.hpp"
#include "ipse/sample.hpp"

namespace ipse::test {

Bytes image_file(const std::string& extension, const cv::Mat& image);

/// A file that shows `upright`, stored turned and marked with that EXIF orientation.
Bytes oriented_file(const std::string& extension, const cv::Mat& upright, int orientation);
Bytes marked_file(const std::string& extension, const cv::Mat& stored, int orientation);

/// Of two BGR pictures, in levels a value. 255 if their sizes differ.
double difference(const cv::Mat& a, const cv::Mat& b);

Sample face_in_memory(const cv::Mat& bgr);

/// `format` is libsndfile's.
Bytes audio_file(int format, std::span<const float> interleaved, int rate, int channels = 1);

/// As MCYT stores a signature, at 100 points a second. `bits` is 16 or 32.
Bytes fpg_file(std::span<const PenPoint> points, int bits = 32);

std::vector<float> sine(double hz, double seconds, int rate);

}  // namespace ipse::test

#include "modalities/face/gate.hpp"

#include <opencv2/imgproc.hpp>

#include "modalities/face/selection.hpp"

namespace ipse::face {
namespace {

using namespace parameters;

double deviation(const cv::Mat& values) {
  cv::Scalar mean;
  cv::Scalar deviation;
  cv::meanStdDev(values, mean, deviation);
  return deviation[0];
}

/// Fine detail over coarse. The finest is left out, as it is mostly noise.
double sharpness(const cv::Mat& grey) {
  const auto blurred = [&](double sigma) {
    cv::Mat result;
    cv::GaussianBlur(grey, result, {}, sigma);
    return result;
  };
  const cv::Mat middle = blurred(2);
  return deviation(blurred(1) - middle) / (deviation(middle - blurred(6)) + 1e-6);
}

}  // namespace

Gated<void> gate(AlignedFace& face, double pixels, Findings& findings) {
  const cv::Rect brows_to_chin(24, 24, 64, 80);
  cv::Mat grey;
  cv::cvtColor(face.image(brows_to_chin), grey, cv::COLOR_BGR2GRAY);
  grey.convertTo(grey, CV_32F);
  const double contrast = deviation(grey);
  face.sharpness = sharpness(grey);
  findings.insert(findings.end(), {{"detection_score", face.best_score},
                                   {"face_pixels", pixels},
                                   {"contrast", contrast},
                                   {"sharpness", face.sharpness}});

  if (face.best_score < sure_face_score) return std::unexpected(no_face);
  if (pixels < least_face_pixels) {
    return std::unexpected(Refusal{"face_too_small", "the face is too small"});
  }
  if (contrast < least_contrast) {
    return std::unexpected(Refusal{"low_contrast", "the face is too dark or too washed out"});
  }
  if (face.sharpness < least_sharpness) {
    return std::unexpected(Refusal{"blurred", "the face is too blurred"});
  }
  return {};
}

}  // namespace ipse::face

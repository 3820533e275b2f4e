#include "training/scenes.hpp"

#include <opencv2/imgproc.hpp>

#include <algorithm>
#include <cmath>
#include <ranges>

#include "core/parallel.hpp"
#include "media/image.hpp"
#include "modalities/face/finder.hpp"
#include "modalities/viewer.hpp"
#include "synthetic/noise.hpp"
#include "training/augmentation.hpp"

namespace ipse::training {
namespace {

using face::Detection;
using synthetic::between;
namespace finder = face::finder;

constexpr int side = 128;
constexpr int cells = side / finder::stride;
constexpr float smallest_face = 11;
constexpr float sure_score = 0.8F;  // The teacher's. What it is less sure of counts neither way.
constexpr Augmentation photography{.lighting = 0.4, .blur = 0.6, .noise = 0.04};

cv::Scalar any_colour(Random& random) {
  return {random.uniform(0, 255), random.uniform(0, 255), random.uniform(0, 255)};
}

/// Fills the tile with a picture, turned and scaled: around its face, or else around any place.
void fill_tile(const cv::Mat& scene, const cv::Rect& tile, LabelledPicture picture, Random& random,
               std::vector<Detection>& faces) {
  // Upside down it has all the stuff of a face, and is none.
  if (random.uniform() < 0.08) {
    cv::flip(picture.image, picture.image, 0);
    picture.faces.clear();
  }
  const auto room = static_cast<float>(tile.width);
  const bool on_face = !picture.faces.empty() && random.uniform() < 0.8;
  const float wanted =
      std::exp(between(random, std::log(std::max(smallest_face, room / 5)), std::log(0.95 * room)));
  float scale = on_face ? wanted / picture.faces[0].size : std::exp(between(random, -1, 1.3));
  if (scale < 0.7F) {  // Warping alone would alias.
    picture.image = rescale(picture.image, scale);
    for (Detection& face : picture.faces) {
      face = face.moved({}, scale);
    }
    scale = 1;
  }
  const cv::Size2f size = picture.image.size();
  const Point anywhere{between(random, 0, size.width), between(random, 0, size.height)};
  const auto as_point = [](cv::Point2f at) { return Point(at.x, at.y); };
  const Point from = on_face ? as_point(picture.faces[0].centre) : anywhere;
  const Point to = Point(room, room) / 2.0F +
                   synthetic::scattered(random, on_face ? std::max(room - wanted, 12.0F) / 2 : 0);
  const Point turn = std::polar(scale, static_cast<float>(random.normal(0, on_face ? 0.2 : 0.4)));
  const float mirror = random.uniform() < 0.5 ? -1 : 1;
  const auto moved = [&](cv::Point2f at) {
    const Point offset = as_point(at) - from;
    const Point place = Point(mirror * offset.real(), offset.imag()) * turn + to;
    return cv::Point2f(place.real(), place.imag());
  };

  const cv::Point2f origin = moved({});
  const cv::Matx23f matrix(mirror * turn.real(), -turn.imag(), origin.x,  //
                           mirror * turn.imag(), turn.real(), origin.y);
  if (on_face && random.uniform() < 0.15) {  // A tight crop.
    const Detection& face = picture.faces[0];
    const cv::Point2f reach = cv::Point2f(0.5F, 0.62F) * face.size * between(random, 0.9, 1.4);
    cv::Mat1b outside(picture.image.size(), 1);
    cv::rectangle(outside, face.centre - reach, face.centre + reach, 0, cv::FILLED);
    picture.image.setTo(0, outside);
    picture.faces.resize(1);
  }
  cv::warpAffine(picture.image, scene(tile), matrix, tile.size(), cv::INTER_LINEAR,
                 cv::BORDER_CONSTANT, random.uniform() < 0.5 ? cv::Scalar() : any_colour(random));

  const cv::Point2f corner = tile.tl();
  for (Detection face : picture.faces) {
    face.size *= scale;
    face.centre = moved(face.centre) + corner;
    for (cv::Point2f& landmark : face.landmarks) {
      landmark = moved(landmark) + corner;
    }
    if (mirror < 0) face::swap_sides(face.landmarks);
    const auto inside = [&](cv::Point2f at) { return tile.contains(at); };
    if (face.size < smallest_face || !std::ranges::all_of(face.landmarks, inside)) face.score = 0;
    if (inside(face.centre)) faces.push_back(face);
  }
}

/// Blobs of several sizes. Some always look a little like eyes and a mouth.
void mottle(const cv::Mat& tile, Random& random) {
  Plane blobs = Plane::zeros(tile.size());
  for (std::size_t left = 1 + random.index(3); left > 0; --left) {
    const float grain = std::exp(between(random, 0, 3.5));
    blobs +=
        random.uniform(0.3, 1) *
        synthetic::smooth_noise(tile.size(), {grain, grain * between(random, 0.7, 1.4)}, random);
  }
  cv::Mat grey;
  blobs.convertTo(grey, CV_8U, random.uniform(15, 70), random.uniform(80, 180));
  const cv::Scalar tint = (any_colour(random) - cv::Scalar::all(128)) * random.uniform(0, 0.4);
  cv::add(to_bgr(grey), tint, tile);
}

/// Rings, boxes and lines, so that not every round or busy thing is a face.
void scribble(const cv::Mat& tile, Random& random) {
  const auto place = [&] {
    return pixel(Point(0.5F, 0.5F) * static_cast<float>(tile.cols) +
                 synthetic::scattered(random, 0.6 * tile.cols));
  };
  cv::Mat(tile).setTo(any_colour(random));
  for (std::size_t left = random.index(30); left > 0; --left) {
    const int thickness =
        random.uniform() < 0.6 ? cv::FILLED : 1 + static_cast<int>(random.index(4));
    const cv::Point at = place();
    const cv::Scalar colour = any_colour(random);
    if (random.uniform() < 0.5) {
      cv::circle(tile, at, 2 + static_cast<int>(random.index(tile.cols / 3)), colour, thickness);
    } else {
      cv::rectangle(tile, at, place(), colour, thickness);
    }
  }
}

/// `targets` and `weights` are one scene's.
void mark(const Detection& face, std::span<float> targets, std::span<float> weights) {
  const float reach = std::max(0.2F * face.size, 0.75F * finder::stride);
  const float share = std::min(1.0F, 24 / (reach * reach));  // A large face has many cells.
  for (int cell = 0; cell < cells * cells; ++cell) {
    const cv::Point2f centre = finder::cell_centre(cell / cells, cell % cells);
    const double distance = cv::norm(centre - face.centre);
    if (distance > 1.6 * reach || targets[cell] == 1) continue;
    weights[cell] = 0;
    if (face.score < sure_score) continue;
    const auto target = [&](int channel) -> float& {
      return targets[channel * cells * cells + cell];
    };
    weights[cells * cells + cell] = std::sqrt(share) * (distance > reach ? 0.3F : 1);
    if (distance <= reach) weights[cell] = target(finder::logit) = 1;
    target(finder::log_size) = std::log(face.size / finder::usual_size);
    for (int k = 0; k <= std::ssize(face.landmarks); ++k) {
      const cv::Point2f offset =
          ((k == 0 ? face.centre : face.landmarks[k - 1]) - centre) / face.size;
      target(finder::offsets + 2 * k) = offset.x;
      target(finder::offsets + 2 * k + 1) = offset.y;
    }
  }
}

std::span<float> part_of(Tensor& tensor, std::size_t index) {
  const std::size_t size = tensor.values<float>().size() / tensor.shape[0];
  return tensor.values<float>().subspan(index * size, size);
}

}  // namespace

Scenes compose_scenes(int count, const std::function<LabelledPicture(Random&)>& draw,
                      Random& random, unsigned threads) {
  Scenes scenes{Tensor::zeros<float>({count, 3, side, side}),
                Tensor::zeros<float>({count, finder::channels, cells, cells}),
                Tensor::zeros<float>({count, 2, cells, cells})};
  const std::uint64_t seed = random.bits();
  parallel_for(count, threads, [&](std::size_t i) {
    Random own = synthetic::random_for(seed, i);
    const int tile_side = own.uniform() < 0.7 ? side : side / 2;
    cv::Mat scene(side, side, CV_8UC3);
    std::vector<Detection> faces;
    for (int top = 0; top < side; top += tile_side) {
      for (int left = 0; left < side; left += tile_side) {
        const cv::Rect tile(left, top, tile_side, tile_side);
        if (const double kind = own.uniform(); kind < 0.2) {
          (kind < 0.05 ? scribble : mottle)(scene(tile), own);
        } else {
          fill_tile(scene, tile, draw(own), own, faces);
        }
      }
    }
    scene.convertTo(scene, CV_32F, (own.uniform() < 0.15 ? own.uniform(0.15, 0.6) : 1) / 255);
    std::vector<Plane> planes;
    cv::split(scene, planes);
    relight(planes, photography, own);
    std::ranges::transform(stacked(planes).values<float>(), part_of(scenes.pictures, i).begin(),
                           [](float value) { return 255 * value; });

    std::ranges::fill(part_of(scenes.weights, i).first(cells * cells), 1);
    for (const Detection& face : faces) {
      mark(face, part_of(scenes.targets, i), part_of(scenes.weights, i));
    }
  });
  return scenes;
}

}  // namespace ipse::training

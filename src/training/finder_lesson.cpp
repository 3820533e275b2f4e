#include "training/finder_lesson.hpp"

#include <algorithm>
#include <ranges>
#include <set>

#include "media/image.hpp"
#include "modalities/face/alignment.hpp"
#include "modalities/face/finder.hpp"
#include "training/scenes.hpp"

namespace ipse::training {
namespace {

using face::Detection;

constexpr int kept_side = 224;
constexpr double faceless_share = 0.12;
constexpr int scenes_a_batch = 32;
constexpr std::size_t most_examined = 300;   // Of each source.
constexpr double landmark_tolerance = 0.05;  // Their mean error, in sizes of the face.

static_assert(sizeof(Detection) == 14 * sizeof(float));

std::optional<Example> labelled(const Entry& entry, const face::Detector& teacher) try {
  const Sample sample = entry.sample();
  cv::Mat image = Picture(sample).decode(kept_side);
  image = rescale(image, std::min(1.0, 1.0 * kept_side / std::max(image.rows, image.cols)));
  Example example{
      {ElementType::uint8, {image.rows, image.cols, 3}, {image.datastart, image.dataend}}};
  if (entry.modality != "face") return example;
  for (Detection found : teacher.find(image)) {
    found.landmarks = face::second_look(image, found, teacher).landmarks;
    example.target.append_range(std::bit_cast<std::array<float, 14>>(found));
  }
  return example;
} catch (const Error& error) {
  if (error.code() != ErrorCode::bad_file) throw;
  return std::nullopt;
}

LabelledPicture picture_of(Example example) {
  const Shape& shape = example.values.shape;
  const cv::Size size(static_cast<int>(shape[1]), static_cast<int>(shape[0]));
  LabelledPicture picture{cv::Mat(size, CV_8UC3, example.values.bytes.data()).clone(), {}};
  for (const auto numbers : example.target | std::views::chunk(14)) {
    std::array<float, 14> face{};
    std::ranges::copy(numbers, face.begin());
    picture.faces.push_back(std::bit_cast<Detection>(face));
  }
  return picture;
}

bool finds_as_taught(const face::Detector& detector, const LabelledPicture& picture) {
  std::vector<Detection> found = detector.find(picture.image);
  std::erase_if(
      found, [](const Detection& face) { return face.score < face::parameters::sure_face_score; });
  if (picture.faces.empty()) return found.empty();
  const Detection& wanted = picture.faces[0];
  return std::ranges::any_of(found, [&](const Detection& face) {
    const face::Landmarks landmarks = face::second_look(picture.image, face, detector).landmarks;
    double error = 0;
    for (const auto [given, taught] : std::views::zip(landmarks, wanted.landmarks)) {
      error += cv::norm(given - taught) / static_cast<double>(landmarks.size());
    }
    return error < landmark_tolerance * wanted.size;
  });
}

class FinderLesson : public Lesson {
 public:
  FinderLesson(const std::vector<SplitSet>& sets, const Cache& cache)
      : threads_(cache.options.threads) {
    const face::Detector teacher{ModelFolder(cache.options)};
    for (const auto& [s, set] : std::views::enumerate(sets)) {
      const auto make = [&](std::size_t i) {
        return std::vector{labelled(set.entries[i], teacher)};
      };
      const ExampleFile& file = files_.emplace_back(
          cache, job() + set.identity(), set.entries.size(), make, "preparing " + set.name);
      SourceSummary& summary = summaries_.emplace_back(set.name);
      std::array<std::set<std::string>, 2> people;
      for (std::size_t i = 0, examined = 0; i < file.size(); ++i) {
        people[set.held_out[i] ? 1 : 0].insert(set.entries[i].subject);
        if (!file.has(i)) {
          ++summary.unusable;
        } else if (!set.held_out[i]) {
          (set.trait() == "face" ? training_ : faceless_).emplace_back(s, i);
          ++summary.samples;
        } else if (++examined <= most_examined) {
          validation_.emplace_back(s, i);
        }
      }
      summary.people = people[0].size();
      summary.held_out = people[1].size();
    }
    if (training_.empty() || validation_.empty()) {
      fail(ErrorCode::invalid_argument, "too few people have usable pictures");
    }
  }

  [[nodiscard]] std::string job() const final { return std::string(face::finder::name); }
  [[nodiscard]] std::vector<SourceSummary> sources() const override { return summaries_; }

  double teach(Learner& learner, Random& random) const override {
    const auto draw = [&](Random& own) {
      const auto& from =
          own.uniform() < faceless_share && !faceless_.empty() ? faceless_ : training_;
      return read(from[own.index(from.size())]);
    };
    return learner.learn(compose_scenes(scenes_a_batch, draw, random, threads_));
  }

  [[nodiscard]] std::string to_onnx(Learner& learner) const override {
    return learner.export_finder();
  }

  [[nodiscard]] Marks examine(const std::string& onnx) const override {
    const face::Detector detector([&] { return Network(bytes_of(onnx)); });
    const auto wrong = std::ranges::count_if(
        validation_, [&](const Place& place) { return !finds_as_taught(detector, read(place)); });
    return {.error = static_cast<double>(wrong) / static_cast<double>(validation_.size())};
  }

 private:
  using Place = std::pair<std::size_t, std::size_t>;  ///< A file, and an example in it.

  [[nodiscard]] LabelledPicture read(const Place& place) const {
    return picture_of(files_[place.first].read(place.second));
  }

  unsigned threads_;
  std::vector<ExampleFile> files_;
  std::vector<SourceSummary> summaries_;
  std::vector<Place> training_;
  std::vector<Place> faceless_;
  std::vector<Place> validation_;
};

}  // namespace

std::unique_ptr<Lesson> make_finder_lesson(const std::vector<SplitSet>& sets, const Cache& cache) {
  return std::make_unique<FinderLesson>(sets, cache);
}

}  // namespace ipse::training

#include "training/loop.hpp"

#include <algorithm>
#include <chrono>
#include <cmath>

#include "core/files.hpp"
#include "media/image.hpp"
#include "synthetic/noise.hpp"
#include "training/curves.hpp"

namespace ipse::training {
namespace {

constexpr auto checkpoint_interval = std::chrono::minutes(1);

/// It rises over the first thirtieth of the run, and falls to nothing over the last two thirds.
double learning_rate(const Recipe& recipe, int step) {
  const double done = (step + 0.5) / recipe.steps();
  return recipe.learning_rate * std::min({30 * done, 1.0, 1.5 * (1 - done)});
}

}  // namespace

Loop::Loop(const Request& request, Learner& learner, fs::path checkpoint, const Digest& identity)
    : request_(request),
      learner_(learner),
      checkpoint_(std::move(checkpoint)),
      identity_(identity) {
  if (fs::exists(checkpoint_)) naming(checkpoint_.string(), [&] { restore(); });
}

std::vector<Epoch> Loop::run(const Lessons& lessons) {
  const Recipe& recipe = request_.recipe;
  auto saved = std::chrono::steady_clock::now();
  while (step_ < recipe.steps()) {
    for (const auto& lesson : lessons) {
      Random random = synthetic::random_for(recipe.seed ^ seed_of(lesson->job()), step_);
      learner_.reseed(Random(random).bits());
      epochs_.back()[lesson->job()].loss +=
          lesson->teach(learner_, random) / recipe.steps_per_epoch;
    }
    learner_.step(learning_rate(recipe, step_));
    const bool ends_epoch = ++step_ % recipe.steps_per_epoch == 0;
    if (ends_epoch) end_epoch(lessons);
    if (ends_epoch || std::chrono::steady_clock::now() - saved > checkpoint_interval) {
      save();
      saved = std::chrono::steady_clock::now();
    }
    if (ends_epoch) request_.on_epoch(step_ / recipe.steps_per_epoch, epochs_.end()[-2]);
    if (request_.options.progress) request_.options.progress("training", step_, recipe.steps());
  }
  return {epochs_.begin(), epochs_.end() - 1};
}

void Loop::end_epoch(const Lessons& lessons) {
  for (const auto& lesson : lessons) {
    const std::string onnx = lesson->to_onnx(learner_);
    epochs_.back()[lesson->job()].marks = lesson->examine(onnx);
    write_file(checkpoint_.parent_path() / (lesson->job() + ".onnx"), bytes_of(onnx),
               Access::owner);
  }
  write_file(request_.output / "curves.png", png_file(draw_curves(epochs_, request_.recipe.epochs)),
             Access::everyone);
  epochs_.emplace_back();
}

void Loop::save() const {
  ByteWriter writer;
  writer.field(identity_);
  writer.write(step_);
  for (const Epoch& epoch : epochs_) {
    writer.write<std::uint32_t>(epoch.size());
    for (const auto& [job, figures] : epoch) {
      writer.text(job);
      writer.write(figures.loss);
      writer.write(figures.marks.error);
      writer.write(figures.marks.forgery_error.value_or(-1));
    }
  }
  learner_.save(writer);
  writer.raw(sha256(writer.bytes()));
  write_file(checkpoint_, writer.bytes(), Access::owner);
}

void Loop::restore() {
  const SecretBytes file = read_file(checkpoint_, 2048 * megabyte);
  const ByteView body = ByteView(file).first(file.size() - std::min(file.size(), sizeof(Digest)));
  if (!std::ranges::equal(sha256(body), ByteView(file).subspan(body.size()))) {
    fail(ErrorCode::bad_file, "it is damaged; delete it to start again");
  }
  ByteReader reader(body, ErrorCode::bad_file);
  if (!std::ranges::equal(reader.field(), identity_)) {
    fail(ErrorCode::invalid_argument,
         "it is of a run with another recipe or other data; choose another folder, or delete it");
  }
  step_ = reader.read<int>();
  epochs_.resize(step_ / request_.recipe.steps_per_epoch + 1);
  for (Epoch& epoch : epochs_) {
    for (auto left = reader.read<std::uint32_t>(); left > 0; --left) {
      EpochFigures& figures = epoch[reader.text()];
      figures.loss = reader.read<double>();
      figures.marks.error = reader.read<double>();
      if (const auto error = reader.read<double>(); error >= 0) figures.marks.forgery_error = error;
    }
  }
  learner_.restore(reader);
}

}  // namespace ipse::training

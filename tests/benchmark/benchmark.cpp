// Times one library call on each of some files, on one thread, and prints the mean milliseconds.
//   ipse-benchmark verify TRAIT REFERENCES FILE...   from file to decision, store included
//   ipse-benchmark pcm FILE...                       from raw 16 kHz floats to a voice template
// The first REFERENCES files are enrolled.

#include <chrono>
#include <cstring>
#include <functional>
#include <iostream>
#include <span>

#include "ipse/ipse.hpp"

namespace {

using Files = std::span<const std::string>;
using Work = std::function<void(const std::string&)>;

double mean_milliseconds(Files files, const Work& timed, const Work& untimed) {
  std::chrono::duration<double, std::milli> total{};
  timed(files.front());  // Loads the models.
  for (const std::string& file : files) {
    untimed(file);
    const auto start = std::chrono::steady_clock::now();
    timed(file);
    total += std::chrono::steady_clock::now() - start;
  }
  return total.count() / static_cast<double>(files.size());
}

double time_verifying(const std::string& trait, Files references, Files probes) {
  ipse::Authenticator auth({.threads = 1});
  const ipse::PersonId id = "benchmark " + references.front();
  std::vector<ipse::Sample> samples;
  for (const std::string& file : references) {
    samples.push_back(ipse::Sample::from_file(trait, file));
  }
  if (!auth.enrol(id, samples).enrolled()) throw std::runtime_error("the references were refused");
  const double result = mean_milliseconds(
      probes,
      [&](const auto& file) {
        std::ignore = auth.verify(id, {ipse::Sample::from_file(trait, file)});
      },
      [&](const auto&) { auth.unlock(id); });
  auth.remove(id);
  return result;
}

double time_speech(Files files) {
  const ipse::Encoder encoder;
  std::vector<float> pcm;
  const auto load = [&](const std::string& file) {
    const ipse::SecretBytes bytes = ipse::read_input(file);
    pcm.resize(bytes.size() / sizeof(float));
    std::memcpy(pcm.data(), bytes.data(), pcm.size() * sizeof(float));
  };
  load(files.front());
  return mean_milliseconds(
      files, [&](const auto&) { std::ignore = encoder.encode(ipse::Sample::voice(pcm, 16'000)); },
      load);
}

}  // namespace

int main(int argc, char** argv) try {
  const std::vector<std::string> words(argv + 1, argv + argc);
  if (words.size() > 1 && words[0] == "pcm") {
    std::cout << time_speech(Files(words).subspan(1)) << '\n';
    return 0;
  }
  const std::size_t references = std::stoul(words.at(2));
  if (references == 0 || words.size() <= 3 + references) throw std::runtime_error("too few files");
  const Files files = Files(words).subspan(3);
  std::cout << time_verifying(words[1], files.first(references), files.subspan(references)) << '\n';
  return 0;
} catch (const std::exception& error) {
  std::cerr << "ipse-benchmark: " << error.what() << '\n';
  return 1;
}

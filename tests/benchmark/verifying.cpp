#include <unistd.h>

#include <fstream>
#include <ranges>

#include "auth/services.hpp"
#include "core/files.hpp"
#include "core/scratch_folder.hpp"
#include "ipse/ipse.h"
#include "ipse/ipse.hpp"
#include "jobs.hpp"

namespace ipse::benchmark {
namespace {

std::vector<Sample> samples_in(const Json& files) {
  std::vector<Sample> samples;
  for (const Json& file : files) {
    samples.push_back(Sample::from_file(file.at(0), file.at(1).get<std::string>()));
  }
  return samples;
}

std::string id_of(std::size_t person) {
  return std::format("person {}", person);
}

/// People in that store, or else in one of their own.
struct Site {
  explicit Site(const Json& settings, const fs::path& store = {})
      : people(settings.at("people")),
        options{.store = store.empty() ? folder.path() / "people.db" : store, .threads = 1} {}

  void enrol(std::size_t i) {
    if (auth.enrol(id_of(i), samples_in(people[i].at("references"))).enrolled()) return;
    throw std::runtime_error("these references were refused: " + people[i].dump());
  }

  bool verify(std::size_t i) {
    return auth.verify(id_of(i), samples_in(people[i].at("probe"))).accepted();
  }

  /// The first person only loads the models, as a sample works once.
  [[nodiscard]] double mean_of_others(const auto& work) const {
    work(0UZ);
    double total = 0;
    for (std::size_t i = 1; i < people.size(); ++i) {
      total += milliseconds([&] { work(i); });
    }
    return total / static_cast<double>(people.size() - 1);
  }

  const Json& people;
  ScratchFolder folder;
  Options options;
  Authenticator auth{options};
};

template <class Handle>
using Held = std::unique_ptr<Handle, void (*)(Handle*)>;

double time_through_c(const Site& site) {
  const auto check = [](ipse_status status) {
    if (status != IPSE_OK) throw std::runtime_error(ipse_last_error());
  };
  const Held<ipse_options> options(ipse_options_new(), ipse_options_free);
  ipse_options_set(options.get(), "store", site.options.store.c_str());
  ipse_options_set(options.get(), "threads", "1");
  Held<ipse_authenticator> auth(nullptr, ipse_authenticator_free);
  check(ipse_authenticator_new(options.get(), std::out_ptr(auth)));
  return site.mean_of_others([&](std::size_t i) {
    const Held<ipse_samples> samples(ipse_samples_new(), ipse_samples_free);
    for (const Json& file : site.people[i].at("probe")) {
      const auto [trait, path] = file.get<std::array<std::string, 2>>();
      ipse_samples_add_file(samples.get(), trait.c_str(), path.c_str());
    }
    Held<ipse_result> result(nullptr, ipse_result_free);
    check(ipse_verify(auth.get(), id_of(i).c_str(), samples.get(), std::out_ptr(result)));
  });
}

/// One trait of one person's verification, as each stage leaves it.
struct Attempt {
  Sample sample;
  const TunedEncoder* tuned;
  std::vector<Template> references{};
  std::vector<Template> probe{};
  std::unique_ptr<Capture> capture{};
};

std::vector<Attempt> attempts_of(const Engine& engine, const Json& person) {
  const std::vector<Sample> references = with_videos_parted(samples_in(person.at("references")));
  std::vector<Attempt> attempts;
  for (const Sample& probe : with_videos_parted(samples_in(person.at("probe")))) {
    Attempt& attempt = attempts.emplace_back(probe, &engine.encoder_for(probe.trait()));
    const auto encoded = [&](const Sample& sample) {
      Encoding encoding = engine.examine(sample, *attempt.tuned);
      if (encoding.refusal) throw std::runtime_error(encoding.refusal->message);
      return encoding.result.value_or(Template{});
    };
    attempt.probe.push_back(encoded(probe));
    for (const Sample& reference : references) {
      if (reference.trait() == probe.trait()) attempt.references.push_back(encoded(reference));
    }
  }
  return attempts;
}

double resident_megabytes() {
  double size = 0;
  double pages = 0;
  std::ifstream("/proc/self/statm") >> size >> pages;
  return pages * static_cast<double>(sysconf(_SC_PAGESIZE)) / megabyte;
}

}  // namespace

Json whole_calls(const Json& settings) {
  Site cpp(settings, settings.value("store", ""));
  Site c(settings);
  const double enrolling = cpp.mean_of_others([&](std::size_t i) { cpp.enrol(i); });
  std::ignore = c.mean_of_others([&](std::size_t i) { c.enrol(i); });
  return {{"enrol", enrolling},
          {"c++", cpp.mean_of_others([&](std::size_t i) { cpp.verify(i); })},
          {"c", time_through_c(c)}};
}

Json stages(const Json& settings) {
  const Options options{.threads = 1, .fuser = settings.value("fuser", "")};
  const Engine engine(options);
  const Screen screen(engine.pack());
  const Fuser fuser(options);
  std::vector<std::vector<Attempt>> people;
  for (const Json& person : settings.at("people")) {
    people.push_back(attempts_of(engine, person));
  }
  const auto time_each = [&](const auto& stage) {
    return mean_milliseconds(people.size(),
                             [&](std::size_t i) { std::ranges::for_each(people[i], stage); });
  };

  Json times;
  Findings unused;
  times["capture"] = time_each(
      [&](Attempt& one) { one.capture = one.tuned->source->capture(one.sample, unused).value(); });
  times["encode"] = time_each([&](const Attempt& one) {
    std::ignore = one.tuned->encoder->encode(*one.capture, unused);
    for (const auto& frame : one.capture->other_frames) {
      std::ignore = one.tuned->encoder->encode(*frame, unused);
    }
  });
  times["checks"] = time_each(
      [&](const Attempt& one) { std::ignore = screen.run(one.sample.trait(), *one.capture); });

  std::vector<std::vector<Evidence>> evidence(people.size());
  times["compare"] = mean_milliseconds(people.size(), [&](std::size_t i) {
    evidence[i].clear();
    for (const Attempt& one : people[i]) {
      evidence[i].push_back(engine.references(one.references).compare(engine.probes(one.probe)));
    }
  });
  times["decide"] = mean_milliseconds(
      500, [&](std::size_t i) { std::ignore = fuser.decide(evidence[i % people.size()]); });

  // As in a batch: everyone against everyone, each prepared once.
  std::vector<References> references;
  std::vector<Probes> probes;
  for (const std::vector<Attempt>& person : people) {
    references.push_back(engine.references(person[0].references));
    probes.push_back(engine.probes(person[0].probe));
  }
  times["trial"] = mean_milliseconds(people.size() * people.size(), [&](std::size_t i) {
    std::ignore = references[i / people.size()].compare(probes[i % people.size()]);
  });
  return times;
}

Json soak(const Json& settings) {
  Site site(settings);
  std::ignore = site.mean_of_others([&](std::size_t i) { site.enrol(i); });
  const std::size_t count = settings.at("count");
  Json megabytes;
  for (std::size_t done = 1; done <= count; ++done) {
    const std::size_t i = done % site.people.size();
    if (!site.verify(i)) site.auth.unlock(id_of(i));
    if (done % (count / 10) == 0) megabytes.push_back(resident_megabytes());
  }
  return megabytes;
}

}  // namespace ipse::benchmark

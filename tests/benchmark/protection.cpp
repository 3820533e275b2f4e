#include <fstream>

#include "auth/identify.hpp"
#include "core/scratch_folder.hpp"
#include "ipse/ipse.hpp"
#include "jobs.hpp"
#include "synthetic/embedding.hpp"

namespace ipse::benchmark {
namespace {

Template face(std::uint64_t person, std::uint64_t attempt = 0) {
  return synthetic::embedding("face", "sface-1", 128, person, attempt);
}

void write_embedding(const Engine& engine, const Template& one, std::ostream& file) {
  file << as_text(bytes_of(engine.embedder_of(one).projected(one)));
}

std::ofstream floats_of(const Json& settings) {
  return std::ofstream(settings.at("floats").get<std::string>(), std::ios::binary);
}

}  // namespace

Json encrypted_comparison(const Json& /*settings*/) {
  const ScratchFolder folder;
  const encrypted::RoleKeys keys = encrypted::generate_keys();
  const encrypted::Matcher matcher(keys.matcher);
  const encrypted::KeyHolder holder(keys.holder, {folder.path() / "ledger.db", 100'000});
  // Someone new each time, or failures would be throttled and skip the work.
  std::vector<encrypted::Message> references;
  for (const encrypted::Enroller enroller(keys.enroller); references.size() < 100;) {
    references.push_back(
        enroller.enrol(std::to_string(references.size()), std::array{face(references.size())}));
  }
  return mean_milliseconds(references.size(), [&](std::size_t i) {
    const auto request = matcher.ask(std::to_string(i), references[i], std::array{face(i, 1)});
    std::ignore = matcher.conclude(request, holder.answer(request));
  });
}

Json envelopes(const Json& settings) {
  const ScratchFolder folder;
  KeyManager({.keys = folder.path()}).create(settings.at("post_quantum"));
  const Protector protector = Protector::load(folder.path());
  const std::array templates{face(1)};
  Bytes sealed;
  const auto seal = [&](std::size_t) { sealed = protector.seal(templates, "alice"); };
  const auto open = [&](std::size_t) { std::ignore = protector.open(sealed, "alice"); };
  return {{"seal", mean_milliseconds(1000, seal)}, {"open", mean_milliseconds(1000, open)}};
}

Json fill(const Json& settings) {
  const std::size_t people = settings.at("count");
  std::ofstream file = floats_of(settings);
  return milliseconds([&] {
    Services services({.threads = 1});
    services.vault.create();
    for (std::size_t next = 0; next < people;) {
      services.vault.exclusively([&] {
        for (const std::size_t end = std::min(people, next + 4096); next < end; ++next) {
          const Template one = face(next);
          services.vault.replace(std::to_string(next), {{"face", {one}}});
          write_embedding(services.engine, one, file);
        }
      });
    }
    services.gallery.store_blocks();
  });
}

/// Every other probe is of no one in the store, so that its best match leads by very little.
Json search(const Json& settings) {
  const auto probe = [](std::size_t i) { return i % 2 == 0 ? face(i, 1) : face(~i); };
  std::vector<std::string> answers(settings.at("count").get<std::size_t>());
  std::unique_ptr<Services> services;
  const auto find = [&](std::size_t i) {
    answers[i] = ipse::search(*services, {{"face", {probe(i)}}}, {}).at(0).person;
  };
  const double first = milliseconds([&] {
    services = std::make_unique<Services>(Options{.threads = 1});
    find(0);
  });
  const double each = mean_milliseconds(answers.size(), find);
  std::ofstream file = floats_of(settings);
  for (std::size_t i = 0; i < answers.size(); ++i) {
    write_embedding(services->engine, probe(i), file);
  }
  return {{"first", first}, {"each", each}, {"answers", answers}};
}

}  // namespace ipse::benchmark

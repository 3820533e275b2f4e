#include "auth/engine.hpp"

#include <algorithm>

#include "core/fail.hpp"
#include "fusion/calibration.hpp"
#include "modalities/transformed.hpp"
#include "modalities/trunks.hpp"
#include "pack/model_folder.hpp"
#include "pack/networks.hpp"

namespace ipse {
namespace {

/// Null if the network is another trait's, or the trait has no such method.
std::unique_ptr<TraitEncoder> trained_encoder(const TraitEntry& entry, const EncoderId& id,
                                              const Projection& projection,
                                              const std::filesystem::path& folder) {
  if (entry.viewer == nullptr || job_of_network(id.network) != entry.info.name) return nullptr;
  const auto load = [name = id.network, folder] { return Network(read_network(name, folder)); };
  if (const Viewer* viewer = entry.viewer->find(&Viewer::method, id.method)) {
    return make_trunk_encoder({*viewer, load}, projection);
  }
  const bool paired = entry.viewer->make_pair != nullptr && id.method == entry.viewer->pair;
  return paired ? entry.viewer->make_pair({*entry.viewer, load}) : nullptr;
}

/// Of a clip, the best frames are pooled. No frame may speak clearly against the best.
Gated<Template> encode_frames(const TunedEncoder& tuned, const Capture& capture,
                              Findings& findings) {
  constexpr std::size_t most_pooled = 3;
  const TraitEncoder& encoder = *tuned.encoder;
  Gated<Template> best = encoder.encode(capture, findings);
  if (!best || capture.other_frames.empty()) return best;
  std::vector<Template> frames{*best};
  const std::unique_ptr<Prepared> reference = encoder.prepare(frames);
  for (const auto& other : capture.other_frames) {
    Findings unused;
    const Gated<Template> frame = encoder.encode(*other, unused);
    if (!frame) continue;
    const Comparison comparison = encoder.compare(*reference, *encoder.prepare({&*frame, 1}));
    if (calibrated_llr(tuned.calibrations[0], comparison).value <= clear_mismatch) {
      return std::unexpected(person_changes);
    }
    if (frames.size() < most_pooled) frames.push_back(*frame);
  }
  return encoder.pooled(frames);
}

}  // namespace

Engine::Engine(Pack pack, const Options& options) : pack_(std::move(pack)) {
  const ModelFolder models(options);
  for (const TraitEntry& entry : trait_registry()) {
    const auto& [name, trait] = *traits_.emplace(entry.info.name, entry.make(models)).first;
    for (const auto& [id, tuning] : pack_.encoders) {
      const EncoderId parts(id);
      const bool trained = !parts.network.empty();
      auto made = trained ? trained_encoder(entry, parts, tuning.projection, pack_.folder)
                          : trait->encoder(id, tuning.projection);
      if (!made) continue;
      const Trait* source = trained ? &trait->offline() : trait.get();
      encoders_.emplace(id, TunedEncoder{name, id, source, std::move(made), tuning.calibrations});
    }
  }
  for (const auto& [id, tuning] : pack_.encoders) {
    add_transformed(id, tuning);
  }
}

void Engine::add_transformed(const std::string& id, const EncoderTuning& tuning) {
  const EncoderId parts(id);
  const EmbeddingEncoder* base = embedder(tuning.base);
  if (parts.method != transform_method || base == nullptr) return;
  const auto load = [name = parts.network, folder = pack_.folder] {
    return Network(read_network(name, folder));
  };
  const TunedEncoder& plain = encoder(tuning.base);
  encoders_.emplace(
      id, TunedEncoder{plain.trait, id, plain.source,
                       make_transformed(*base, load, tuning.projection), tuning.calibrations});
}

const Trait& Engine::trait(const std::string& name) const {
  return *traits_.find(trait_entry(name).info.name)->second;
}

const TunedEncoder& Engine::encoder(const std::string& id) const {
  const auto found = encoders_.find(id);
  if (found == encoders_.end()) {
    fail(ErrorCode::model, "the encoder {} is not in this pack, or not in this Ipse", id);
  }
  return found->second;
}

const TunedEncoder& Engine::encoder_for(const std::string& trait) const {
  const auto found = pack_.encoder_of_trait.find(std::string(trait_entry(trait).info.name));
  if (found == pack_.encoder_of_trait.end()) {
    fail(ErrorCode::model, "the pack has no encoder for {}", trait);
  }
  return encoder(found->second);
}

const EmbeddingEncoder* Engine::embedder(const std::string& id) const {
  const auto found = encoders_.find(id);
  if (found == encoders_.end()) return nullptr;
  return dynamic_cast<const EmbeddingEncoder*>(found->second.encoder.get());
}

const EmbeddingEncoder& Engine::embedder_of(const Template& encoded) const {
  const EmbeddingEncoder* found = embedder(encoder(encoded.encoder).id);
  if (found == nullptr) {
    fail(ErrorCode::invalid_argument, "this pack's {} templates are not embeddings", encoded.trait);
  }
  return *found;
}

Encoding Engine::encode(const Sample& sample, const TunedEncoder& tuned, Noting noting,
                        const Screen* screen) try {
  if (tuned.trait != sample.trait()) {
    fail(ErrorCode::model, "{} is not an encoder of {}", tuned.id, sample.trait());
  }
  const auto manner = noting == Noting::manner ? trait_entry(tuned.trait).manner : nullptr;
  Encoding encoding;
  Gated<Template> encoded =
      tuned.source->capture(sample, encoding.findings).and_then([&](const auto& capture) {
        encoding.from_record = capture->is_record;
        Gated<Template> made = encode_frames(tuned, *capture, encoding.findings);
        if (made) {
          made->observation = std::make_shared<Observation>(
              screen != nullptr ? screen->run(tuned.trait, *capture) : std::vector<Check>{},
              capture->mark, capture->turns,
              manner != nullptr ? manner(*capture) : Secret<float>{});
        }
        return made;
      });
  if (encoded) {
    encoded->trait = tuned.trait;
    encoded->encoder = tuned.id;
    encoding.result = std::move(*encoded);
  } else {
    encoding.refusal = {.code = std::string(encoded.error().code),
                        .trait = tuned.trait,
                        .message = std::format("{}: {}", sample.name(), encoded.error().message)};
  }
  return encoding;
} catch (const Error& error) {
  if (error.code() != ErrorCode::bad_file) throw;
  fail(error.code(), "{}: {}", sample.name(), error.what());
}

References Engine::references(std::span<const Template> templates) const {
  const TunedEncoder& tuned = common_encoder(templates);
  check_count(tuned.trait, templates.size(), most_references(tuned.trait));
  return {tuned, templates};
}

Probes Engine::probes(std::span<const Template> templates) const {
  const TunedEncoder& tuned = common_encoder(templates);
  check_count(tuned.trait, templates.size(), max_probes);
  Probes prepared;
  for (const Template& one : templates) {
    prepared.push_back(tuned.encoder->prepare({&one, 1}));
    const bool screened = one.observation && !one.observation->checks.empty();
    prepared.back()->checks = screened ? one.observation->checks : Screen::nothing_of(tuned.trait);
  }
  return prepared;
}

std::vector<Evidence> Engine::observed(std::span<const Template> templates) const {
  std::vector<Evidence> all;
  for (const Template& one : templates) {
    const std::unique_ptr<Prepared> probe = std::move(probes({&one, 1})[0]);
    auto same = std::ranges::find(all, one.trait, &Evidence::trait);
    if (same == all.end()) {
      same = all.insert(same, {.trait = one.trait,
                               .encoder = one.encoder,
                               .llr = {},
                               .reference_features = probe->features,
                               .probe_features = probe->features});
    }
    merge_checks(same->checks, probe->checks);
  }
  return all;
}

const TunedEncoder& Engine::common_encoder(std::span<const Template> templates) const {
  if (templates.empty()) fail(ErrorCode::invalid_argument, "there is no template to compare");
  for (const Template& one : templates) {
    const bool valid = one.encoder == templates[0].encoder && one.quality >= 0 && one.quality <= 1;
    if (!valid) fail(ErrorCode::invalid_argument, "the templates are not all from one encoder");
  }
  return encoder(templates[0].encoder);
}

std::size_t most_references(std::string_view trait) {
  return max_references * std::min(trait_entry(trait).info.most_instances, 4UZ);
}

void check_count(std::string_view trait, std::size_t count, std::size_t most) {
  if (count > most) {
    fail(ErrorCode::invalid_argument, "{} {} samples is over the limit of {}", count, trait, most);
  }
}

}  // namespace ipse

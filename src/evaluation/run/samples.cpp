#include "evaluation/run/samples.hpp"

#include <atomic>

#include "core/digest.hpp"
#include "core/fail.hpp"
#include "core/files.hpp"
#include "core/parallel.hpp"

namespace ipse {
namespace {

constexpr std::size_t largest_cached_file = 1024 * megabyte;

/// Sealing keeps no observation, so the checks go before the template, as if they were one.
WorkCache::Piece as_piece(const EncodedEntry& encoded) {
  ByteWriter writer;
  writer.text(encoded.unusable);
  if (encoded.made && encoded.made->observation) {
    for (const auto& [name, trait, state, probability] : encoded.made->observation->checks) {
      writer.text(name);
      writer.text(trait);
      writer.write(std::to_underlying(state));
      writer.write(probability.value_or(-1));
    }
  }
  WorkCache::Piece piece{{.trait = "", .bytes = writer.bytes()}};
  if (encoded.made) piece.push_back(*encoded.made);
  return piece;
}

EncodedEntry from_piece(WorkCache::Piece piece) {
  ByteReader reader(piece.at(0).bytes, ErrorCode::tampered);
  EncodedEntry encoded{.made = {}, .unusable = reader.text()};
  if (piece.size() == 1) return encoded;
  auto observation = std::make_shared<Observation>();
  while (reader.remaining() > 0) {
    Check check{reader.text(), reader.text(), static_cast<CheckState>(reader.read<std::uint8_t>())};
    if (const auto value = reader.read<double>(); value != -1) check.spoof_probability = value;
    observation->checks.push_back(std::move(check));
  }
  piece[1].observation = std::move(observation);
  encoded.made = std::move(piece[1]);
  return encoded;
}

/// Empty if it cannot be read, which may pass, and so is not kept.
std::string contents_digest(const fs::path& file) try {
  return to_hex(sha256(read_file(file, largest_cached_file)));
} catch (const Error&) {
  return {};
}

}  // namespace

CachedSamples encode_through(const WorkCache& cache, const Engine& engine,
                             std::span<const Entry> entries, const Protocol& protocol,
                             const Options& options) {
  const std::string pack = to_hex(sha256(bytes_of(engine.pack().to_json())));
  std::vector<std::optional<EncodedEntry>> done(entries.size());
  std::vector<Digest> digests(entries.size());
  std::atomic<std::size_t> encoded = 0;

  const auto attempt = [&](std::size_t i, WorkCache::IfBusy if_busy) {
    const Entry& entry = entries[i];
    const std::string contents = contents_digest(entry.file);
    const std::string identity =
        std::format("sample {} {} {} {} {}", pack, entry.modality, entry.dpi.value_or(0), contents,
                    entry.file.lexically_normal().string());
    digests[i] = sha256(bytes_of(identity));
    const auto make = [&] {
      ++encoded;
      WorkCache::Piece piece = as_piece(encode_entry(engine, entry, Scrutiny::spoof_checks));
      if (contents_digest(entry.file) != contents) {
        fail(ErrorCode::bad_file, "{} changed while it was read", entry.file.string());
      }
      return piece;
    };
    if (contents.empty()) {
      done[i] = from_piece(make());
    } else if (auto piece = protocol.merge > 0 ? cache.find(identity)
                                               : cache.obtain(identity, make, if_busy)) {
      done[i] = from_piece(std::move(*piece));
    } else if (protocol.merge > 0) {
      fail(ErrorCode::invalid_argument,
           "cannot merge: no shard has encoded {} as it is now, with this pack and these keys",
           entry.file.string());
    }
  };
  const std::size_t start =
      protocol.shard ? entries.size() * (protocol.shard->index - 1) / protocol.shard->count : 0;
  run_with_progress("encoding", entries.size(), options, [&](std::size_t k) {
    attempt((start + k) % entries.size(), WorkCache::IfBusy::give_up);
  });
  parallel_for(entries.size(), options.threads, [&](std::size_t i) {
    if (!done[i]) attempt(i, WorkCache::IfBusy::wait);
  });

  CachedSamples samples{{}, to_hex(sha256(bytes_of(digests))), entries.size() - encoded};
  for (std::optional<EncodedEntry>& one : done) {
    samples.encoded.add(std::move(one).value_or(EncodedEntry{}));
  }
  return samples;
}

}  // namespace ipse

#include "ipse/protector.hpp"

#include "core/locations.hpp"
#include "protection/envelope.hpp"

namespace ipse {
namespace {

/// A record's entries are tagged, so that later kinds can join the templates.
constexpr std::uint16_t template_tag = 1;

SecretBytes serialise(std::span<const Template> templates) {
  ByteWriter payload;
  for (const Template& one : templates) {
    ByteWriter entry;
    entry.text(one.trait);
    entry.text(one.encoder);
    entry.field(one.bytes);
    entry.write(one.quality);
    entry.write(std::to_underlying(one.origin));
    if (one.instance != 0) entry.write(one.instance);
    payload.write(template_tag);
    payload.field(entry.bytes());
  }
  return payload.bytes();
}

std::vector<Template> parse(ByteView payload) {
  std::vector<Template> templates;
  for (ByteReader reader(payload, ErrorCode::tampered); reader.remaining() > 0;) {
    // Skipping what we do not know could drop a trait, or lose it at the next enrolment.
    if (reader.read<std::uint16_t>() != template_tag) {
      fail(ErrorCode::store, "it was written by a later Ipse");
    }
    ByteReader entry(reader.field(), ErrorCode::tampered);
    templates.push_back({.trait = entry.text(),
                         .encoder = entry.text(),
                         .bytes{std::from_range, entry.field()},
                         .quality = entry.read<float>(),
                         .origin = static_cast<Template::Origin>(entry.read<std::uint8_t>())});
    if (entry.remaining() > 0) templates.back().instance = entry.read<std::uint8_t>();
  }
  return templates;
}

}  // namespace

Protector::Protector(std::shared_ptr<const Keys> keys) : keys_(std::move(keys)) {}

Protector Protector::load(const std::filesystem::path& folder) {
  return Protector(std::make_shared<Keys>(keys_location(folder)));
}

Protector Protector::load_or_create(const std::filesystem::path& folder) {
  Keys::create_missing(keys_location(folder));
  return load(folder);
}

bool Protector::is_sealed(ByteView bytes) {
  return as_text(bytes).starts_with(envelope::magic);
}

Bytes Protector::seal(std::span<const Template> templates, std::string_view context) const {
  return envelope::seal(*keys_, serialise(templates), bytes_of(context));
}

std::vector<Template> Protector::open(ByteView sealed, std::string_view context) const {
  return parse(envelope::open(*keys_, sealed, bytes_of(context)));
}

std::string Protector::fingerprint() const {
  ByteWriter both;
  both.raw(keys_->encryption.public_key());
  both.raw(keys_->signing.public_key());
  return to_hex(sha256(both.bytes()));
}

}  // namespace ipse

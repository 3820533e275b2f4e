// libFuzzer's entry. Every parser that Ipse has of its own gets the bytes, and what parses is
// matched with itself. An `Error` is a right answer; anything else thrown is a finding.

#include <cmath>
#include <cstdlib>

#include "core/table.hpp"
#include "evaluation/lists/trial_list.hpp"
#include "evaluation/score_rows.hpp"
#include "media/image_header.hpp"
#include "media/key_events.hpp"
#include "media/motion_events.hpp"
#include "media/pen_trace.hpp"
#include "media/wsq/wsq.hpp"
#include "modalities/fingerprint/matching.hpp"
#include "modalities/fingerprint/records.hpp"
#include "modalities/iris/matching.hpp"
#include "modalities/retina/registration.hpp"
#include "protection/envelope.hpp"
#include "protection/payload.hpp"

namespace {

using namespace ipse;

template <class Prepared>
void match_with_itself(const Prepared& prepared) {
  if (!std::isfinite(match(prepared, prepared))) std::abort();
}

void picture(ByteView bytes) {
  exif_orientation(bytes);
  const ImageHeader header = read_image_header(bytes);
  const bool quick = header.format == ImageFormat::wsq && header.width * header.height < 40'000;
  if (quick && std::ssize(wsq::decode(bytes)) != header.width * header.height) std::abort();
}

void record(ByteView bytes) {
  if (!fingerprint::is_record(bytes)) return;
  const fingerprint::Print print = fingerprint::read_record(bytes, {}).front();
  try {
    // What was read must also be fit to store, and to write out.
    match_with_itself(fingerprint::Layout(fingerprint::Print::from_bytes(print.to_bytes()), 1));
    fingerprint::read_record(write_record(print, fingerprint::Standard::ansi), {});
  } catch (const Error&) {
    std::abort();
  }
}

void fingerprint_template(ByteView bytes) {
  match_with_itself(fingerprint::Layout(fingerprint::Print::from_bytes(bytes), 1));
}

void iris_template(ByteView bytes) {
  match_with_itself(iris::Turnable(iris::Code::from_bytes(bytes)));
}

void retina_template(ByteView bytes) {
  // Any bytes are one, and matching is slow, so only some are tried.
  if (bytes.size() % 64 == 0) match_with_itself(retina::Chart(retina::Vessels::from_bytes(bytes)));
}

void text(ByteView bytes) {
  Table::parse(plain_text(as_text(bytes)), {{"path"}, {"subject"}});
  decode_pen_trace(Sample::from_bytes("signature-pen", bytes));
}

template <auto decode>
void events(ByteView bytes) {
  decode(Sample::from_bytes("", bytes));
}

void scores(ByteView bytes) {
  ScoreReader().read(as_text(bytes), [](const ScoreRow& row) {
    if (std::isinf(row.score) || row.probe_key.empty()) std::abort();
  });
}

void trial_list(ByteView bytes) {
  read_trial_list(as_text(bytes));
}

/// The bytes are laid over a sound envelope too, so that they reach its every part.
void sealed(ByteView bytes) {
  static const Keyring keys = Keyring::generate(true);
  static const Bytes sound = envelope::seal(keys.newest(), keys.newest().signing, Bytes(9), {});
  if (bytes.size() < 3 || bytes.size() > 40) {
    envelope::open(keys, keys, bytes, {});
    return;
  }
  Bytes changed = sound;
  const std::size_t place = ByteReader(bytes, {}).read<std::uint16_t>() % sound.size();
  std::ranges::copy(bytes.subspan(2, std::min(bytes.size() - 2, sound.size() - place)),
                    &changed[place]);
  envelope::open(keys, keys, changed, {});
  if (changed != sound) std::abort();
}

void payload_of_envelope(ByteView bytes) {
  static const Keyring keys = Keyring::generate(false);
  payload::parse(bytes, &keys.newest());
}

}  // namespace

// NOLINTNEXTLINE(readability-identifier-naming): libFuzzer chooses the name.
extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  for (const auto parse :
       {picture, record, fingerprint_template, iris_template, retina_template, text,
        events<decode_keys>, events<decode_pointer_events>, events<decode_acceleration>, scores,
        trial_list, sealed, payload_of_envelope}) {
    try {
      parse({data, size});
    } catch (const Error&) {
      continue;
    }
  }
  return 0;
}

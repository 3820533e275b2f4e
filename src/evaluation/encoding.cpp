#include "evaluation/encoding.hpp"

#include <mutex>

#include "core/parallel.hpp"
#include "ipse/error.hpp"

namespace ipse {

void EncodedEntries::add(EncodedEntry one) {
  templates.push_back(std::move(one.made));
  if (!one.unusable.empty()) unusable.push_back(std::move(one.unusable));
}

EncodedEntry encode_entry(const Engine& engine, const Entry& entry, Scrutiny scrutiny) try {
  const TunedEncoder& tuned = engine.encoder_for(entry.modality);
  const Noting noting = scrutiny == Scrutiny::as_watched ? Noting::manner : Noting::nothing;
  Encoding encoding = scrutiny != Scrutiny::none ? engine.examine(entry.sample(), tuned, noting)
                                                 : Engine::encode(entry.sample(), tuned);
  return {std::move(encoding.result), encoding.refusal ? encoding.refusal->message : ""};
} catch (const Error& error) {
  if (error.code() != ErrorCode::bad_file) throw;
  return {.unusable = error.what()};
}

EncodedEntries encode_entries(const Engine& engine, std::span<const Entry> entries,
                              const Options& options, Scrutiny scrutiny) {
  std::vector<EncodedEntry> each(entries.size());
  run_with_progress("encoding", entries.size(), options,
                    [&](std::size_t i) { each[i] = encode_entry(engine, entries[i], scrutiny); });
  EncodedEntries encoded;
  for (EncodedEntry& one : each) {
    encoded.add(std::move(one));
  }
  return encoded;
}

void run_with_progress(std::string_view task, std::size_t count, const Options& options,
                       const std::function<void(std::size_t)>& work) {
  std::size_t done = 0;
  parallel_for(count, options.threads, [&](std::size_t i) {
    work(i);
    if (!options.progress) return;
    const std::scoped_lock lock(progress_mutex());
    options.progress(task, ++done, count);
  });
}

}  // namespace ipse

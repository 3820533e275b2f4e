#include "training/example_file.hpp"

#include <algorithm>
#include <fstream>

#include "core/digest.hpp"
#include "core/files.hpp"
#include "core/parallel.hpp"

namespace ipse::training {
namespace {

constexpr std::size_t items_at_once = 64;

Template packed(const Example& example) {
  ByteWriter writer;
  example.values.write(writer);
  writer.raw(bytes_of(example.target));
  return {.trait = "", .encoder = "", .bytes = writer.bytes()};
}

Example unpacked(const Template& sealed) {
  ByteReader reader(sealed.bytes, ErrorCode::tampered);
  return {Tensor::read(reader), reader.floats()};
}

}  // namespace

ExampleFile::ExampleFile(const Cache& cache, const std::string& identity, std::size_t items,
                         const Maker& make, std::string_view task)
    : protector_(cache.protector),
      name_(to_hex(sha256(bytes_of(identity + protector_.fingerprint()))).substr(0, 24)),
      path_(cache.folder / (name_ + ".examples")) {
  if (!fs::exists(path_)) write(cache.options, items, make, task);
  std::ifstream file(path_, std::ios::binary);
  for (std::uint32_t size = 0; file.read(reinterpret_cast<char*>(&size), sizeof size);) {
    places_.push_back({static_cast<std::uint64_t>(file.tellg()), size});
    file.seekg(size, std::ios::cur);
  }
  if (places_.empty() || places_.back().offset + places_.back().size != fs::file_size(path_)) {
    fail(ErrorCode::bad_file, "{} is damaged; delete it, and it is made again", path_.string());
  }
}

void ExampleFile::write(const Options& options, std::size_t items, const Maker& make,
                        std::string_view task) const {
  AtomicFile file(path_, Access::owner);
  for (std::size_t first = 0; first < items; first += items_at_once) {
    std::vector<ByteWriter> parts(std::min(items_at_once, items - first));
    parallel_for(parts.size(), options.threads, [&](std::size_t i) {
      for (const std::optional<Example>& example : make(first + i)) {
        parts[i].field(example ? protector_.seal(std::array{packed(*example)}, name_) : Bytes{});
      }
    });
    for (const ByteWriter& part : parts) {
      file.write(part.bytes());
    }
    if (options.progress) options.progress(task, first + parts.size(), items);
  }
  file.commit();
}

Example ExampleFile::read(std::size_t index) const {
  const auto [offset, size] = places_.at(index);
  Bytes sealed(size);
  std::ifstream file(path_, std::ios::binary);
  file.seekg(static_cast<std::streamoff>(offset))
      .read(reinterpret_cast<char*>(sealed.data()), size);
  return naming(path_.string(), [&] { return unpacked(protector_.open(sealed, name_).at(0)); });
}

}  // namespace ipse::training

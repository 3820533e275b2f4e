#include "evaluation/layout_lists.hpp"

#include <nlohmann/json.hpp>

#include <map>
#include <ranges>

#include "core/fail.hpp"
#include "core/files.hpp"
#include "core/table.hpp"

namespace ipse {
namespace {

constexpr std::size_t largest_label_list = 64 * megabyte;

/// A value for each picture.
class CelebaList {
 public:
  /// The makers keep their lists in folders beside the pictures' parent; others move them up.
  CelebaList(const fs::path& picture, std::initializer_list<const char*> names) {
    for (const char* above : {".", "..", "../.."}) {
      for (const char* name : names) {
        const fs::path file = (picture.parent_path() / above / name).lexically_normal();
        if (!fs::is_regular_file(file)) continue;
        naming(file.string(), [&] { read(file); });
        return;
      }
    }
  }

  [[nodiscard]] bool found() const { return !name_.empty(); }

  [[nodiscard]] const std::string& of(const Entry& entry) const {
    const auto value = values_.find(entry.file.filename());
    if (value == values_.end()) fail(ErrorCode::bad_file, "{} is not in {}", entry.key, name_);
    return value->second;
  }

 private:
  void read(const fs::path& file) {
    name_ = file.filename();
    const SecretBytes bytes = read_file(file, largest_label_list);
    for_each_row(plain_text(as_text(bytes)), file.extension() == ".csv" ? ',' : ' ', [&](Row& row) {
      if (row.cells.size() != 2) {
        fail(ErrorCode::bad_file, "line {}: expected a picture's name and a number", row.line);
      }
      values_.emplace(std::move(row.cells[0]), std::move(row.cells[1]));
    });
  }

  std::string name_;
  std::map<std::string, std::string> values_;
};

std::string celeba_split(const CelebaList& partition, const Entry& entry) {
  const std::string& part = partition.of(entry);
  if (part == "0") return "train";
  if (part == "1") return "validation";
  if (part == "2") return "test";
  fail(ErrorCode::bad_file, "the partition of {} is \"{:.40}\", not 0, 1 or 2", entry.key, part);
}

void label_dfdc_clip(const nlohmann::json& metadata, Entry& entry) {
  const std::string name = entry.file.filename();
  if (!metadata.contains(name)) fail(ErrorCode::bad_file, "{} is not in it", name);
  const std::string label = metadata[name].value("label", "");
  if (label != "REAL" && label != "FAKE") {
    fail(ErrorCode::bad_file, "the label of {} is \"{:.40}\", not REAL or FAKE", name, label);
  }
  entry.subject = "no one: " + entry.key;
  entry.attack = label == "FAKE" ? "attack-synthetic" : "";
}

}  // namespace

void label_celeba(std::vector<Entry>& entries) {
  const fs::path picture = entries.front().file;
  const CelebaList people(picture, {"identity_CelebA.txt", "Anno/identity_CelebA.txt"});
  if (!people.found()) {
    fail(ErrorCode::bad_file,
         "identity_CelebA.txt, which says who is in each picture, is not beside {}",
         picture.parent_path().string());
  }
  const CelebaList partition(picture, {"list_eval_partition.txt", "Eval/list_eval_partition.txt",
                                       "list_eval_partition.csv"});
  for (Entry& entry : entries) {
    entry.subject = people.of(entry);
    if (partition.found()) entry.split = celeba_split(partition, entry);
  }
}

void label_dfdc(std::vector<Entry>& entries) {
  const auto together = [](const Entry& a, const Entry& b) {
    return a.file.parent_path() == b.file.parent_path();
  };
  for (const auto& clips : entries | std::views::chunk_by(together)) {
    const fs::path file = clips.front().file.parent_path() / "metadata.json";
    naming(file.string(), [&] {
      try {
        const auto metadata = nlohmann::json::parse(as_text(read_file(file, largest_label_list)));
        for (Entry& clip : clips) {
          label_dfdc_clip(metadata, clip);
        }
      } catch (const nlohmann::json::exception&) {
        fail(ErrorCode::bad_file, "not JSON with a label for each clip");
      }
    });
  }
}

}  // namespace ipse

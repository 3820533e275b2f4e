#include "evaluation/score_files.hpp"

#include <algorithm>
#include <array>
#include <charconv>
#include <limits>
#include <map>
#include <ranges>
#include <unordered_map>

#include "core/fail.hpp"
#include "core/files.hpp"
#include "core/text.hpp"
#include "evaluation/score_rows.hpp"

namespace ipse {
namespace {

constexpr std::size_t largest_file = 1024 * megabyte;
constexpr std::size_t most_systems = 16;
constexpr std::size_t longest_extension = 4;

using Side = ScoreTable::Side;

/// Numbers things in order of appearance.
class Sides {
 public:
  std::uint32_t number(const std::string& name, std::string_view subject, std::string_view key) {
    const auto [place, is_new] = numbers_.try_emplace(name, all.size());
    if (is_new) all.emplace_back(std::string(subject), std::string(key));
    return place->second;
  }

  std::vector<Side> all;

 private:
  std::unordered_map<std::string, std::uint32_t> numbers_;
};

std::string name_of(std::string_view subject, std::string_view key) {
  return std::string(subject).append(1, '\0').append(key);
}

/// One system, as its file has it.
struct Listed {
  struct Line {
    ScoreTable::Trial trial;
    float score;
    float quality;
    std::size_t line;
  };

  void add(const ScoreRow& row) {
    const auto side = [&](std::string_view subject, std::string_view key) {
      return sides.number(name_of(subject, key), subject, key);
    };
    lines.push_back({{side(row.reference_subject, row.reference_key),
                      side(row.probe_subject, row.probe_key), row.genuine, std::string(row.attack)},
                     row.score,
                     row.quality,
                     row.line});
  }

  Sides sides;
  std::vector<Line> lines;
};

std::size_t length_of_shared_folders(const std::vector<Side>& sides) {
  std::string_view shared = sides[0].key;
  for (const Side& side : sides) {
    shared = {shared.begin(), std::ranges::mismatch(shared, side.key).in1};
  }
  return shared.find_last_of("/\\") + 1;
}

class Joiner {
 public:
  void add_file(const std::string& file, std::string_view text) {
    std::map<std::string, Listed> by_modality;
    ScoreReader().read(text, [&](const ScoreRow& row) {
      const std::string modality = lowercase(row.modality);
      if (modality != "fused" && modality != "virtual") by_modality[modality].add(row);
    });
    if (by_modality.empty()) fail(ErrorCode::bad_file, "it holds no scores of a single system");
    for (const auto& [modality, listed] : by_modality) {
      add_system(modality.empty() ? fs::path(file).stem().string() : modality, listed);
    }
  }

  ScoreTable finish() && {
    if (table_.systems.size() < 2) fail(ErrorCode::invalid_argument, "fusing takes two systems");
    for (ScoreTable::System& system : table_.systems) {
      fill(system);
    }
    table_.sides = std::move(sides_.all);
    return std::move(table_);
  }

 private:
  void fill(ScoreTable::System& system) const {
    system.scores.resize(table_.trials.size(), std::numeric_limits<float>::quiet_NaN());
    system.qualities.resize(table_.trials.size(), 1);
  }

  void add_system(const std::string& name, const Listed& listed) {
    if (table_.systems.size() == most_systems) {
      fail(ErrorCode::invalid_argument, "there are more than {} systems", most_systems);
    }
    const bool taken = std::ranges::contains(table_.systems, name, &ScoreTable::System::name);
    ScoreTable::System system{taken ? std::format("{}-{}", name, table_.systems.size() + 1) : name};
    const std::size_t folders = length_of_shared_folders(listed.sides.all);
    std::vector<std::uint32_t> numbers;
    for (const auto& [subject, key] : listed.sides.all) {
      const std::string_view stem = without_extension(std::string_view(key).substr(folders));
      numbers.push_back(sides_.number(name_of(subject, stem), subject, key));
    }

    const std::size_t known = table_.trials.size();
    std::vector<bool> seen(known + listed.lines.size());
    for (auto [trial, score, quality, line] : listed.lines) {
      trial.reference = numbers[trial.reference];
      trial.probe = numbers[trial.probe];
      const std::size_t place = place_of(trial, line);
      if (seen[place]) fail(ErrorCode::bad_file, "line {}: that trial is listed twice", line);
      seen[place] = true;
      fill(system);
      system.scores[place] = score;
      system.qualities[place] = quality;
    }
    if (known > 0 && table_.trials.size() == seen.size()) {
      fail(ErrorCode::bad_file, "{} has no trial in common with {}; the keys must agree", name,
           table_.systems[0].name);
    }
    table_.systems.push_back(std::move(system));
  }

  std::size_t place_of(const ScoreTable::Trial& trial, std::size_t line) {
    const std::uint64_t key = std::uint64_t{trial.reference} << 32U | trial.probe;
    const auto [found, is_new] = places_.try_emplace(key, table_.trials.size());
    if (is_new) table_.trials.push_back(trial);
    std::optional<bool>& genuine = table_.trials[found->second].genuine;
    if (!genuine) genuine = trial.genuine;
    if (trial.genuine && trial.genuine != genuine) {
      fail(ErrorCode::bad_file, "line {}: an earlier file labels that trial otherwise", line);
    }
    return found->second;
  }

  ScoreTable table_;
  Sides sides_;
  std::unordered_map<std::uint64_t, std::size_t> places_;
};

void append_number(std::string& text, auto value, auto... format) {
  std::array<char, 32> buffer{};
  text.append(buffer.data(), std::to_chars(buffer.begin(), buffer.end(), value, format...).ptr);
}

}  // namespace

ScoreTable read_score_files(const ScoreFiles& files) {
  Joiner joiner;
  for (const fs::path& file : files) {
    naming(file.string(), [&] { joiner.add_file(file, as_text(read_file(file, largest_file))); });
  }
  return std::move(joiner).finish();
}

std::string_view without_extension(std::string_view key) {
  const std::size_t dot = key.rfind('.');
  if (dot == std::string_view::npos || key.size() - dot > longest_extension + 1) return key;
  const std::string extension = lowercase(key.substr(dot + 1));
  const bool is_one = !extension.empty() && extension[0] >= 'a' && extension[0] <= 'z';
  return is_one && !extension.contains('/') ? key.substr(0, dot) : key;
}

void append_score(std::string& csv, float score, double fmr) {
  append_number(csv, score);
  csv += ',';
  append_number(csv, fmr, std::chars_format::general, 4);
}

}  // namespace ipse

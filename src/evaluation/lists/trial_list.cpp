#include "evaluation/lists/trial_list.hpp"

#include <algorithm>
#include <array>
#include <optional>
#include <ranges>

#include "core/fail.hpp"
#include "core/table.hpp"
#include "core/text.hpp"
#include "evaluation/score_rows.hpp"

namespace ipse {
namespace {

constexpr std::size_t telling_rows = 20;

struct NamedTrial {
  std::string reference;
  std::string probe;
  TrialKind kind;
  std::string attack{};
};

using MaybeTrial = std::optional<NamedTrial>;

TrialKind kind_of(bool genuine) {
  return genuine ? TrialKind::genuine : TrialKind::impostor;
}

bool is_count(std::string_view cell) {
  return !cell.empty() && cell.size() < 7 &&
         cell.find_first_not_of("0123456789") == std::string::npos;
}

MaybeTrial lfw_trial(const Row& row) {
  const std::vector<std::string>& cells = row.cells;
  if (cells.size() != 3 && cells.size() != 4) return std::nullopt;
  const std::string& other = cells[cells.size() == 3 ? 0 : 2];
  if (!is_count(cells[1]) || !is_count(cells.back()) || is_count(cells[0]) || is_count(other)) {
    return std::nullopt;
  }
  const auto photo = [](const std::string& name, const std::string& number) {
    return std::format("{0}/{0}_{1:0>4}.jpg", name, number);
  };
  return {{photo(cells[0], cells[1]), photo(other, cells.back()), kind_of(cells.size() == 3)}};
}

MaybeTrial voxceleb_trial(const Row& row) {
  const std::vector<std::string>& cells = row.cells;
  if (cells.size() != 3 || (cells[0] != "0" && cells[0] != "1")) return std::nullopt;
  // With a number there, the row is a score of a model named 0 or 1.
  if (is_score(cells[2])) return std::nullopt;
  return {{cells[1], cells[2], kind_of(cells[0] == "1")}};
}

std::optional<TrialKind> kind_named(std::string_view cell) {
  const std::string word = Table::normalise(cell);
  if (word == "target" || word == "nontarget") return kind_of(word == "target");
  return word == "spoof" ? std::optional(TrialKind::attack) : std::nullopt;
}

MaybeTrial kaldi_trial(const Row& row) {
  const auto kind = row.cells.size() == 3 ? kind_named(row.cells[2]) : std::nullopt;
  if (!kind) return std::nullopt;
  return {{row.cells[0], row.cells[1], *kind, kind == TrialKind::attack ? "attack" : ""}};
}

/// Each year adds columns, but the speaker and the sample lead, and the attack precedes the key.
MaybeTrial asvspoof_trial(const Row& row) {
  for (std::size_t key = row.cells.size(); key-- > 3;) {
    const std::string word = lowercase(row.cells[key]);
    const bool is_live = word == "bonafide" || word == "human";
    const auto kind = is_live ? TrialKind::genuine : kind_named(word);
    if (!kind) continue;
    const std::string source = lowercase(row.cells[key - 1]);
    if (is_score(source) || is_score(row.cells.back())) break;
    const std::string attack = source == "-" ? "attack" : "attack-" + source;
    return {{row.cells[0], row.cells[1], *kind, kind == TrialKind::attack ? attack : ""}};
  }
  return std::nullopt;
}

struct ListSyntax {
  TrialList::Form form;
  MaybeTrial (*read)(const Row&);
  std::string_view example;
  char separator = ' ';
};

std::optional<ListSyntax> syntax_of(std::string_view text) {
  using enum TrialList::Form;
  constexpr std::array<ListSyntax, 4> known{
      {{kaldi, kaldi_trial, "speaker utterance target"},
       {voxceleb, voxceleb_trial, "1 a/1.wav a/2.wav"},
       {lfw, lfw_trial, "Name 1 2, or Name 1 Other 2"},
       {asvspoof_samples, asvspoof_trial, "LA_0001 LA_E_1 - A07 spoof"}}};
  for (const char separator : {';', '\t', ',', '|', ' '}) {
    const std::vector<Row> rows = split_rows(text, separator, telling_rows);
    for (ListSyntax syntax : known) {
      const std::size_t fitting =
          std::ranges::count_if(rows, [&](const Row& row) { return syntax.read(row).has_value(); });
      syntax.separator = separator;
      if (fitting > 0 && 2 * fitting >= rows.size()) return syntax;
    }
  }
  return std::nullopt;
}

/// LFW's first row gives its folds and the pairs of each kind in one, or only the pairs. Kaggle's
/// copy has names of columns there.
struct LfwHeading {
  std::size_t folds = 0;
  std::size_t pairs = 0;

  static std::optional<LfwHeading> of(const Row& row) {
    if (lowercase(row.cell(1)).starts_with("imagenum")) return LfwHeading{10, 300};
    if (row.cells.size() > 2 || !std::ranges::all_of(row.cells, is_count)) return std::nullopt;
    return LfwHeading{row.cells.size() == 2 ? std::stoul(row.cells[0]) : 0,
                      std::stoul(row.cells.back())};
  }
};

}  // namespace

bool is_trial_list(std::string_view text) {
  return syntax_of(plain_text(text)).has_value();
}

TrialList read_trial_list(std::string_view text) {
  using enum TrialList::Form;
  text = plain_text(text);
  const std::optional<ListSyntax> syntax = syntax_of(text);
  if (!syntax) {
    fail(ErrorCode::bad_file, "not a list of trials of LFW, VoxCeleb, Kaldi or ASVspoof");
  }
  TrialList list{syntax->form};
  list.attacks.number("");
  std::optional<LfwHeading> heading;
  for_each_row(text, syntax->separator, [&](const Row& row) {
    if (list.form == lfw && list.lines.empty() && !heading) {
      heading = LfwHeading::of(row);
      if (heading) return;
    }
    const MaybeTrial trial = syntax->read(row);
    if (!trial || trial->reference.empty() || trial->probe.empty()) {
      fail(ErrorCode::bad_file, "line {}: \"{:.60}\" is not a trial such as: {}", row.line,
           join(row.cells, " "), syntax->example);
    }
    if (list.form == asvspoof_samples && lowercase(join(row.cells)).contains("target")) {
      list.form = asvspoof_trials;
    }
    list.lines.push_back({list.names.number(trial->reference), list.names.number(trial->probe),
                          list.attacks.number(trial->attack), trial->kind, row.line});
  });
  if (heading && 2 * heading->folds * heading->pairs == list.lines.size()) {
    list.folds = heading->folds;
  }
  return list;
}

}  // namespace ipse

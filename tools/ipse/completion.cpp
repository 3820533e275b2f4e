// A table of the grammar, which each shell's script reads in the same way: it finds the command
// that is being typed, and offers its options, or what its next argument may be.

#include "completion.hpp"

#include <algorithm>
#include <array>
#include <format>
#include <ranges>
#include <vector>

namespace ipse::cli {
namespace {

/// A word that may follow a command.
struct Word {
  std::string command;  ///< Such as "ipse keys rotate".
  /// "command", "flag", or the "choice" of a first argument; or, for an option with a value, "file"
  /// if that may be one, or else "text".
  std::string kind;
  std::string text;
  std::string help;
};

std::string kind_of(const CLI::Option& option) {
  if (option.get_items_expected_max() == 0) return "flag";
  const std::string type = option.get_type_name();
  const auto is_it = [&](const char* name) { return type.starts_with(name); };
  return std::ranges::any_of(std::array{"FILE", "FOLDER", "PACK", "DATASET"}, is_it) ? "file"
                                                                                     : "text";
}

/// CLI11 tells of them only in the name of the type: "TEXT:{face,voice}".
std::vector<std::string> choices_of(const CLI::Option& option) {
  const std::string type = option.get_type_name();
  const std::size_t open = type.find('{');
  if (open == std::string::npos) return {};
  return CLI::detail::split(type.substr(open + 1, type.find('}') - open - 1), ',');
}

void collect(const CLI::App& app, const std::string& command, std::vector<Word>& words) {
  for (const CLI::Option* option : app.get_options()) {
    if (option->get_group().empty()) continue;  // Hidden.
    for (const std::string& name : option->get_lnames()) {
      words.push_back({command, kind_of(*option), "--" + name, option->get_description()});
    }
    for (const std::string& name : option->get_snames()) {
      words.push_back({command, kind_of(*option), "-" + name, option->get_description()});
    }
    if (!option->get_positional()) continue;
    for (const std::string& choice : choices_of(*option)) {
      words.push_back({command, "choice", choice, option->get_description()});
    }
  }
  for (const CLI::App* inner : app.get_subcommands({})) {
    std::vector<std::string> names = inner->get_aliases();
    names.push_back(inner->get_name());
    for (const std::string& name : names) {
      words.push_back({command, "command", name, inner->get_description()});
      collect(*inner, std::format("{} {}", command, name), words);
    }
  }
}

/// In single quotes, as all three shells read them. A backslash has to stand outside for that.
std::string shell_word(std::string_view text) {
  std::string all = "'";
  for (const char c : text) {
    all += c == '\'' || c == '\\' ? std::format("'\\{}'", c) : std::string(1, c);
  }
  return all + '\'';
}

/// A branch for each command, which gives its entries, each "KIND:TEXT:HELP".
std::string table(const CLI::App& grammar, std::string_view opening, std::string_view closing) {
  std::vector<Word> words;
  collect(grammar, grammar.get_name(), words);
  std::ranges::stable_sort(words, {}, &Word::command);
  const auto together = [](const Word& a, const Word& b) { return a.command == b.command; };
  std::string text;
  for (const auto of_command : std::views::chunk_by(words, together)) {
    const std::string command = shell_word(of_command.front().command);
    text += std::vformat(opening, std::make_format_args(command));
    for (const Word& word : of_command) {
      const std::string entry = std::format("{}:{}:{}", word.kind, word.text, word.help);
      text += " \\\n      " + shell_word(entry);
    }
    text += closing;
  }
  return text;
}

/// For bash and zsh. It sets `offers` to "TEXT:HELP", and succeeds unless files should be offered.
constexpr std::string_view shared_logic = R"sh(
_ipse_offer() {
  local current=$1 command=ipse kind='' wanted='command|choice' word entry entries
  shift
  _ipse_entries ipse
  for word in "$@"; do
    if [[ $kind == file || $kind == text ]]; then
      [[ $word == = ]] || kind=''
      continue
    fi
    kind=''
    for entry in "${entries[@]}"; do
      [[ ${entry#*:} != "$word":* ]] || kind=${entry%%:*}
    done
    if [[ $kind == command && $wanted != none ]]; then
      command+=" $word"
      _ipse_entries "$command"
    elif [[ $word != -* ]]; then
      wanted=none
    fi
  done
  [[ $kind != file && $current != -*=* ]] || return 1
  [[ $kind != text ]] || return 0
  [[ $current != -* ]] || wanted='flag|file|text'
  for entry in "${entries[@]}"; do
    [[ $wanted != *"${entry%%:*}"* ]] || offers+=("${entry#*:}")
  done
  ((${#offers[@]} > 0))
}
)sh";

constexpr std::string_view bash_ending = R"sh(
_ipse() {
  local offers=() offer
  COMPREPLY=()
  if _ipse_offer "$2" "${COMP_WORDS[@]:1:COMP_CWORD-1}"; then
    for offer in "${offers[@]}"; do
      [[ $offer != "$2"* ]] || COMPREPLY+=("${offer%%:*}")
    done
  else
    compopt -o default
  fi
}
complete -F _ipse ipse
)sh";

constexpr std::string_view zsh_ending = R"sh(
_ipse() {
  local -a offers
  if _ipse_offer "$PREFIX" "${(@)words[2,CURRENT-1]}"; then
    _describe ipse offers
  else
    compset -P '-*='
    _files
  fi
}
if [[ $funcstack[1] == _ipse ]]; then _ipse "$@"; else compdef _ipse ipse; fi
)sh";

constexpr std::string_view fish_ending = R"sh(
function __ipse_offer
  set -l current (commandline -ct)
  set -l command ipse
  set -l entries (__ipse_entries ipse)
  set -l kind ''
  set -l wanted 'command|choice'
  for word in (commandline -opc)[2..]
    if contains -- "$kind" file text
      set kind ''
      continue
    end
    set kind (string replace -rf -- '^(\w+):'(string escape --style=regex -- $word)':.*' '$1' $entries)
    if test "$kind" = command -a $wanted != none
      set command "$command $word"
      set entries (__ipse_entries $command)
    else if not string match -q -- '-*' $word
      set wanted none
    end
  end
  test "$kind" != file; or return 1
  string match -q -- '-*=*' "$current"; and return 1
  test "$kind" != text; or return 0
  string match -q -- '-*' "$current"; and set wanted 'flag|file|text'
  string replace -rf -- "^(?:$wanted):([^:]*):" '$1\t' $entries
end
complete -c ipse -n '__ipse_offer >/dev/null' -f -a '(__ipse_offer)'
)sh";

}  // namespace

std::string completion_script(const CLI::App& grammar, std::string_view shell) {
  if (shell == "fish") {
    return std::format("function __ipse_entries\n  switch $argv[1]\n{}  end\nend\n{}",
                       table(grammar, "  case {}\n    printf '%s\\n'", "\n"), fish_ending);
  }
  return std::format("{}_ipse_entries() {{\n  case $1 in\n{}  esac\n}}\n{}{}",
                     shell == "zsh" ? "#compdef ipse\n" : "",
                     table(grammar, "    {}) entries=(", ") ;;\n"), shared_logic,
                     shell == "zsh" ? zsh_ending : bash_ending);
}

}  // namespace ipse::cli

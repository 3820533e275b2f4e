#include <ranges>

#include "core/text.hpp"
#include "support/generated_set.hpp"
#include "tools/command_line.hpp"

namespace ipse::test {
namespace {

using testing::HasSubstr;
using testing::Not;

/// The lines of help from that heading to the next empty line.
std::vector<std::string> section_of(const std::string& help, std::string_view heading) {
  std::vector<std::string> lines;
  bool inside = false;
  for (const auto part : std::views::split(help, '\n')) {
    const std::string_view line(part);
    if (inside && !line.empty()) lines.emplace_back(line);
    inside = inside ? !line.empty() : line.starts_with(heading);
  }
  return lines;
}

TEST_F(CommandLine, EveryCommandsHelpHasAnExampleThatParses) {
  write_text(folder_.path() / "events.jsonl", "\n");
  std::vector<std::string> commands{"ipse"};
  for (std::size_t next = 0; next < commands.size(); ++next) {
    const std::string command = commands[next];
    const Ran help = sh(command + " --help");
    EXPECT_EQ(help.status, 0) << command;
    for (const std::string& line : section_of(help.out, "SUBCOMMANDS")) {
      if (line[2] == ' ') continue;
      commands.push_back(command + ' ' + line.substr(2, line.find_first_of(", ", 2) - 2));
    }
    std::string example;
    for (const std::string& line : section_of(help.out, "Example")) {
      if (!example.empty() && trim(line).starts_with("ipse ")) break;
      example += std::format("{} ", trim(line));
    }
    EXPECT_THAT(example, testing::StartsWith(command + ' '));
    if (command == "ipse completion") continue;
    // That rate is refused only once all the rest has been understood, and before anything is done.
    EXPECT_THAT(sh(example + "--fmr 2").err, HasSubstr("false match rate must be")) << example;
  }
  EXPECT_THAT(commands, testing::IsSupersetOf({"ipse enrol", "ipse keys rotate", "ipse train"}));
}

TEST_F(CommandLine, AnIdOrAFileCalledHelpIsNoAccept) {
  enrol_alice();
  EXPECT_EQ(sh("ipse verify --help --signature-pen forger.csv").status, 2);
  EXPECT_EQ(sh("ipse verify -hacker --signature-pen forger.csv").status, 2);
  EXPECT_EQ(sh("ipse verify --version --signature-pen forger.csv").status, 2);
  EXPECT_EQ(sh("ipse verify alice --signature-pen -h").status, 2);
  EXPECT_EQ(sh("ipse compare signature-pen alice-1.csv --help").status, 2);
  EXPECT_THAT(sh("ipse verify --signature-pen forger.csv --threads 1 -- --help").err,
              HasSubstr("--help is not enrolled"));
}

TEST_F(CommandLine, ProgressBarsAreOnlyForATerminal) {
  write_people(folder_.path() / "set", {"signature-pen"}, 3, 2);
  const std::string command = "ipse evaluate set/manifest.csv >/dev/null";
  const Ran piped = sh(command);
  EXPECT_EQ(piped.status, 0);
  EXPECT_THAT(piped.err, Not(testing::ContainsRegex("[\r\x1b]")));

  if (sh("command -v script").status != 0) GTEST_SKIP() << "no script(1) to make a terminal";
  const auto on_terminal = [&](const char* kind) {
    return sh(std::format("TERM={} script -qec '{}' /dev/null", kind, command)).out;
  };
  EXPECT_THAT(on_terminal("xterm"), testing::ContainsRegex("\\[[# ]+\\] +[0-9]+%"));
  EXPECT_THAT(on_terminal("dumb"), Not(HasSubstr("\x1b")));
}

/// A shell's name, and a script for it that prints what it offers for the line in its argument.
using Shell = std::pair<const char*, const char*>;

constexpr std::array shells{Shell{"bash", R"(source completion
                     compopt() { echo FILES; }
                     read -ra COMP_WORDS <<<"$1"
                     [[ $1 != *' ' ]] || COMP_WORDS+=('')
                     COMP_CWORD=$((${#COMP_WORDS[@]} - 1))
                     _ipse ipse "${COMP_WORDS[-1]}"
                     printf '%s\n' "${COMPREPLY[@]}")"},
                            Shell{"zsh", R"(compdef compset() {}; _files() { echo FILES }
                    _describe() { print -l -- ${${(M)${(P)2}:#$PREFIX*}%%:*} }
                    source ./completion
                    words=("${(@s: :)1}"); CURRENT=$#words; PREFIX=$words[-1]
                    _ipse)"},
                            Shell{"fish", R"(source completion
                     set offers (complete -C $argv[1] | string split -f1 \t)
                     contains forger.csv $offers; and echo FILES; or printf '%s\n' $offers)"}};

class Completion : public CommandLine, public testing::WithParamInterface<Shell> {};

TEST_P(Completion, OffersWhatTheGrammarAllowsNext) {
  const auto [shell, driver] = GetParam();
  if (sh(std::format("command -v {}", shell)).status != 0) GTEST_SKIP() << "no " << shell;
  write_text(folder_.path() / "driver", driver);
  ASSERT_EQ(sh(std::format("ipse completion {} >completion", shell)).status, 0);
  const std::string driving = std::format("{} driver", shell);
  const auto offered = [&](const char* line) {
    return std::string(trim(sh(std::format("{} '{}' | sort | xargs", driving, line)).out));
  };
  EXPECT_EQ(offered("ipse ver"), "verify");
  EXPECT_EQ(offered("ipse keys ro"), "rotate");
  EXPECT_EQ(offered("ipse --store list keys rotate --post"), "--post-quantum");
  EXPECT_EQ(offered("ipse enroll keys --signature-"), "--signature-image --signature-pen");
  EXPECT_EQ(offered("ipse compare --json fing"), "fingerprint");
  EXPECT_EQ(offered("ipse completion "), "bash fish zsh");
  EXPECT_EQ(offered("ipse compare face "), "FILES");
  EXPECT_EQ(offered("ipse verify alice --face "), "FILES");
  EXPECT_EQ(offered("ipse verify alice --fmr "), "");
}

INSTANTIATE_TEST_SUITE_P(, Completion, testing::ValuesIn(shells),
                         [](const auto& one) { return one.param.first; });

}  // namespace
}  // namespace ipse::test

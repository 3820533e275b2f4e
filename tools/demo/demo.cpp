// Shows Ipse at work on generated writers. With a folder as its argument, it writes the sample
// signatures of data/ there instead.

#include <cstdlib>
#include <iostream>
#include <print>

#include "core/files.hpp"
#include "core/scratch_folder.hpp"
#include "ipse/ipse.hpp"
#include "store/sqlite.hpp"
#include "synthetic/writer.hpp"

namespace {

using ipse::Sample;
using ipse::synthetic::Trace;
using ipse::synthetic::Writer;

constexpr int alice_seed = 1;
constexpr int stranger_seed = 2;

void write_samples(const std::filesystem::path& folder) {
  const auto write = [&](const std::string& name, const Trace& trace) {
    ipse::write_file(folder / (name + ".csv"), ipse::bytes_of(ipse::synthetic::to_csv(trace)),
                     ipse::Access::everyone);
  };
  const Writer alice(alice_seed);
  for (int i = 1; i <= 4; ++i) {
    write(std::format("alice-{}", i), alice.sign(i));
  }
  write("forger", alice.forge(1));
  write("stranger", Writer(stranger_seed).sign(1));
}

Trace straight_line() {
  Trace line;
  for (int i = 0; i < 80; ++i) {
    line.push_back({.x = 30.0 * i, .y = 5.0 * i, .time = 10.0 * i});
  }
  return line;
}

/// Flips one bit in the middle of the stored record, as an intruder with the file might.
void tamper_with(const std::filesystem::path& store) {
  ipse::sqlite::Database database(store);
  ipse::Bytes record;
  if (auto row = database.query("SELECT record FROM people"); row.step()) record = row.blob(0);
  record.at(record.size() / 2) ^= 1U;
  database.run("UPDATE people SET record = ?", ipse::ByteView(record));
}

/// Prints the answer, and says whether it begins with `expected`.
bool attempt(ipse::Authenticator& auth, std::string_view story, const Trace& signature,
             std::string_view expected) {
  std::string answer;
  try {
    const ipse::Decision decision = auth.verify("alice", {Sample::signature_pen(signature)});
    answer = to_string(decision.outcome);
    for (const ipse::Reason& reason : decision.reasons) {
      answer += ": " + reason.message;
    }
  } catch (const ipse::Error& error) {
    answer = std::format("error: {}", error.what());
  }
  std::println("{}\n    {}", story, answer);
  return answer.starts_with(expected);
}

bool run_demo() {
  const ipse::ScratchFolder folder;
  const std::filesystem::path store = folder.path() / "people.db";
  ipse::Authenticator auth{{.store = store, .keys = folder.path() / "keys"}};
  const Writer alice(alice_seed);
  std::println("Ipse {}, on generated writers, at a false match rate of 1 in 10,000\n",
               ipse::version());

  const ipse::Enrolment enrolment = auth.enrol(
      "alice", {Sample::signature_pen(alice.sign(1)), Sample::signature_pen(alice.sign(2)),
                Sample::signature_pen(alice.sign(3))});
  std::println("Alice enrols with three signatures\n    {}",
               enrolment.enrolled() ? "enrolled: one encrypted, signed record" : "not enrolled");

  bool right = attempt(auth, "Alice signs again", alice.sign(4), "accept");
  right &= attempt(auth, "A stranger signs as Alice", Writer(stranger_seed).sign(1), "reject");
  right &= attempt(auth, "A forger copies her signature", alice.forge(1), "reject");
  right &= attempt(auth, "Someone draws a line", straight_line(), "retry");
  tamper_with(store);
  right &=
      attempt(auth, "One bit of her record is changed, and Alice signs", alice.sign(4), "error");
  return right;
}

}  // namespace

int main(int argc, char** argv) try {
  if (argc > 1) {
    write_samples(argv[1]);
    return EXIT_SUCCESS;
  }
  return run_demo() ? EXIT_SUCCESS : EXIT_FAILURE;
} catch (const std::exception& error) {
  std::cerr << "ipse-demo: " << error.what() << '\n';
  return EXIT_FAILURE;
}

// What version 0.1.0 stored must open and verify for ever. NEVER make its folder again, or change a
// file in it: if a test here fails, users' stores have broken. A new format gets a new folder.
//
// The people are generated, by src/synthetic with seed 1; it has no faces or voices. The genuine
// probes are attempt 6, used.jpg is attempt 5, and the stranger has seed 2. The command did this:
//   encode fingerprint ATTEMPT-0 -o fingerprint.sealed
//   enrol removed ...; export before-removal.ipse; remove removed; keys rotate --post-quantum
//   enrol TRAIT --TRAIT ATTEMPTS-0-TO-4                                  for eight traits
//   enrol trunks-TRAIT --pack trunks --renewable --TRAIT ATTEMPTS-0-TO-4 for four
//   enrol several --fingerprint ... --iris ... --signature-pen ...
//   verify fingerprint --fingerprint used.jpg; export people.ipse

#include "support/support.hpp"

namespace ipse::test {
namespace {

class EarlierStore : public testing::Test {
 protected:
  EarlierStore() {
    fs::copy(IPSE_SOURCE_FOLDER "/tests/compatibility/0.1.0", here(), fs::copy_options::recursive);
    // Git keeps no permissions.
    for (const fs::directory_entry& entry : fs::recursive_directory_iterator(here())) {
      fs::permissions(entry, fs::perms::owner_all);
    }
  }

  [[nodiscard]] const fs::path& here() const { return folder_.path(); }

  [[nodiscard]] Sample probe(const std::string& trait, std::string_view whose) const {
    for (const fs::directory_entry& entry : fs::directory_iterator(here() / "probes")) {
      if (entry.path().stem() == std::format("{}-{}", trait, whose)) {
        return Sample::from_file(trait, entry.path());
      }
    }
    throw std::runtime_error("no probe of " + trait);
  }

  /// Such as "gait: accept reject", for the person and for a stranger.
  [[nodiscard]] std::string answers(const Person& person) const {
    Options options = options_;
    // These never could do better alone.
    if (person.id == "mouse" || person.id == "trunks-fingerprint") {
      options.fmr = FalseMatchRate(0.05);
    }
    std::string text = person.id.str() + ":";
    for (const char* whose : {"genuine", "stranger"}) {
      std::vector<Sample> probes;
      probes.reserve(person.traits.size());
      for (const EnrolledTrait& one : person.traits) {
        probes.push_back(probe(one.trait, whose));
      }
      text +=
          std::format(" {}", to_string(Authenticator(options).verify(person.id, probes).outcome));
    }
    return text;
  }

  void expect_everyone_to_verify() const {
    const std::vector<Person> people = Authenticator(options_).list();
    EXPECT_EQ(people.size(), 13U);
    for (const Person& person : people) {
      ASSERT_EQ(person.damage, std::nullopt);
      EXPECT_EQ(answers(person), person.id.str() + ": accept reject");
    }
  }

  ScratchFolder folder_;
  Options options_{.store = here() / "people.db", .keys = here() / "test-keys"};
};

TEST_F(EarlierStore, VerifiesEveryoneAndNoStranger) {
  expect_everyone_to_verify();
}

TEST_F(EarlierStore, IdentifiesAndTakesNewSamplesAndKeys) {
  EXPECT_EQ(KeyManager(options_).rotate().resealed, 13U);
  Authenticator door(options_);
  EXPECT_EQ(door.identify({probe("retina", "genuine")}).person, PersonId("retina"));
  EXPECT_TRUE(door.enrol("iris", {probe("iris", "genuine")}, EnrolMode::add).enrolled());
}

TEST_F(EarlierStore, RemembersUsedSamplesRemovalsAndEvents) {
  Authenticator door(options_);
  EXPECT_EQ(door.audit({.person = "fingerprint"}).size(), 2U);
  const Decision again =
      door.verify("fingerprint", {Sample::fingerprint(here() / "probes/used.jpg")});
  EXPECT_EQ(codes(again.reasons), "already_used:fingerprint");
  EXPECT_EQ(import_people(here() / "before-removal.ipse", options_).removed_since, 1U);
}

TEST_F(EarlierStore, ItsExportFillsANewStore) {
  options_.store = here() / "new.db";
  EXPECT_EQ(import_people(here() / "people.ipse", options_).people, 13U);
  expect_everyone_to_verify();
}

TEST_F(EarlierStore, ATemplateSealedWithItsRetiredKeysStillCompares) {
  const std::vector<Template> references =
      Protector::load(options_.keys)
          .open(read_input(here() / "fingerprint.sealed"), "ipse template");
  const Encoder encoder;
  const auto accepts = [&](std::string_view whose) {
    const std::array probes{
        encoder.encode(probe("fingerprint", whose)).result.value_or(Template{})};
    return Fuser().decide(std::array{encoder.compare(references, probes)}).accepted();
  };
  EXPECT_TRUE(accepts("genuine"));
  EXPECT_FALSE(accepts("stranger"));
}

}  // namespace
}  // namespace ipse::test

#include "ipse/authenticator.hpp"

#include "auth/services.hpp"
#include "auth/throttle.hpp"
#include "core/fail.hpp"

namespace ipse {

struct Authenticator::State : Services {
  using Services::Services;
};

Authenticator::Authenticator(const Options& options) : state_(std::make_shared<State>(options)) {}

Enrolment Authenticator::enrol(const PersonId& id, const std::vector<Sample>& samples,
                               EnrolMode mode) {
  return ipse::enrol(*state_, id, samples, mode);
}

Decision Authenticator::verify(const PersonId& id, const std::vector<Sample>& samples,
                               Explanation* explanation) {
  if (explanation != nullptr) *explanation = {};
  return ipse::verify(*state_, id, samples, explanation);
}

Identification Authenticator::identify(const std::vector<Sample>& samples,
                                       Explanation* explanation) {
  if (explanation != nullptr) *explanation = {};
  return ipse::identify(*state_, samples, explanation);
}

std::vector<Person> Authenticator::list() {
  Vault& vault = state_->vault;
  std::vector<Person> people;
  if (!vault.exists()) return people;
  vault.scan([&](std::span<const StoredRecord> page) {
    for (const StoredRecord& stored : page) {
      try {
        people.push_back(describe(stored.person, vault.open(stored), state_->engine.pack()));
      } catch (const Error& error) {
        people.push_back({.id = stored.person, .damage = error.what()});
      }
    }
  });
  return people;
}

void Authenticator::remove(const PersonId& id) {
  if (!state_->vault.store().remove(id.str())) fail_unknown(id.str());
}

void Authenticator::remove_trait(const PersonId& id, std::string_view trait) {
  state_->vault.change(id.str(), [&](Record& record) {
    if (record.empty()) fail_unknown(id.str());
    if (record.erase(std::string(trait)) == 0) {
      fail(ErrorCode::invalid_argument, "{} has no {} enrolled", id.str(), trait);
    }
    if (record.empty()) {
      fail(ErrorCode::invalid_argument, "{} is the only trait of {}; remove the person instead",
           trait, id.str());
    }
    return true;
  });
}

void Authenticator::unlock(const PersonId& id) {
  Throttle(state_->vault.store(), id.str()).clear();
}

void Authenticator::unlock_identification() {
  Throttle::of_identification(state_->vault.store()).clear();
}

}  // namespace ipse

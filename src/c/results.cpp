#include "c/handles.hpp"

namespace ipse::c {
namespace {

template <class Item>
const Item* item(const std::vector<Item>& items, std::size_t index) {
  return index < items.size() ? &items[index] : nullptr;
}

template <class Item>
const char* text(const Item* whole, std::string Item::* member) {
  return whole != nullptr ? (whole->*member).c_str() : nullptr;
}

const Reason* reason(const ipse_result* result, std::size_t index) {
  return result != nullptr ? item(result->decision.reasons, index) : nullptr;
}

const StepUp* step_up(const ipse_result* result) {
  return result != nullptr && result->decision.step_up ? &*result->decision.step_up : nullptr;
}

const Person* person(const ipse_people* people, std::size_t index) {
  return people != nullptr ? item(people->people, index) : nullptr;
}

}  // namespace
}  // namespace ipse::c

namespace c = ipse::c;

void ipse_result_free(ipse_result* result) {
  delete result;
}

bool ipse_accepted(const ipse_result* result) {
  return ipse_result_outcome(result) == IPSE_ACCEPT;
}

ipse_outcome ipse_result_outcome(const ipse_result* result) {
  if (result == nullptr) return IPSE_REJECT;
  if (result->enrolled) return IPSE_ENROLLED;
  if (result->decision.accepted()) return IPSE_ACCEPT;
  return result->decision.outcome == ipse::Outcome::retry ? IPSE_RETRY : IPSE_REJECT;
}

const char* ipse_result_person(const ipse_result* result) {
  return result != nullptr && result->person ? result->person->str().c_str() : nullptr;
}

int64_t ipse_result_retry_after(const ipse_result* result) {
  if (result == nullptr || !result->decision.retry_after) return 0;
  return result->decision.retry_after->count();
}

int64_t ipse_result_event(const ipse_result* result) {
  return result != nullptr ? result->decision.event : 0;
}

size_t ipse_result_reason_count(const ipse_result* result) {
  return result != nullptr ? result->decision.reasons.size() : 0;
}

const char* ipse_result_reason_code(const ipse_result* result, size_t index) {
  return c::text(c::reason(result, index), &ipse::Reason::code);
}

const char* ipse_result_reason_trait(const ipse_result* result, size_t index) {
  return c::text(c::reason(result, index), &ipse::Reason::trait);
}

const char* ipse_result_reason_message(const ipse_result* result, size_t index) {
  return c::text(c::reason(result, index), &ipse::Reason::message);
}

const char* ipse_result_step_up_token(const ipse_result* result) {
  return c::text(c::step_up(result), &ipse::StepUp::token);
}

const char* ipse_result_step_up_trait(const ipse_result* result, size_t index) {
  const ipse::StepUp* offer = c::step_up(result);
  const std::string* trait = offer != nullptr ? c::item(offer->traits, index) : nullptr;
  return trait != nullptr ? trait->c_str() : nullptr;
}

int64_t ipse_result_step_up_expires_in(const ipse_result* result) {
  const ipse::StepUp* offer = c::step_up(result);
  return offer != nullptr ? offer->expires_in.count() : 0;
}

bool ipse_result_scores(const ipse_result* result, double* llr, double* fmr) {
  if (result == nullptr || result->explanation.traits.empty()) return false;
  if (llr != nullptr) *llr = result->explanation.llr.value;
  if (fmr != nullptr) *fmr = result->explanation.fmr;
  return true;
}

void ipse_people_free(ipse_people* people) {
  delete people;
}

size_t ipse_people_count(const ipse_people* people) {
  return people != nullptr ? people->people.size() : 0;
}

const char* ipse_people_id(const ipse_people* people, size_t index) {
  const ipse::Person* one = c::person(people, index);
  return one != nullptr ? one->id.str().c_str() : nullptr;
}

const char* ipse_people_trait(const ipse_people* people, size_t index, size_t trait) {
  const ipse::Person* one = c::person(people, index);
  if (one == nullptr) return nullptr;
  return c::text(c::item(one->traits, trait), &ipse::EnrolledTrait::trait);
}

const char* ipse_people_damage(const ipse_people* people, size_t index) {
  const ipse::Person* one = c::person(people, index);
  return one != nullptr && one->damage ? one->damage->c_str() : nullptr;
}

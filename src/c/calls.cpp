#include <algorithm>
#include <map>
#include <ranges>

#include "c/boundary.hpp"
#include "c/handles.hpp"

namespace ipse::c {
namespace {

Authenticator& inside(ipse_authenticator* handle) {
  return given(handle, "authenticator")->authenticator;
}

std::vector<Sample> samples_in(const ipse_samples* handle) {
  std::vector<Sample> samples = intact(handle, "samples").samples;
  for (Sample& sample : samples) {
    sample = sample.with_dpi(handle->dpi);
  }
  return samples;
}

EnrolMode enrol_mode(ipse_enrol_mode mode) {
  if (mode == IPSE_ENROL_CREATE) return EnrolMode::create;
  if (mode == IPSE_ENROL_ADD) return EnrolMode::add;
  if (mode == IPSE_ENROL_REPLACE) return EnrolMode::replace;
  fail(ErrorCode::invalid_argument, "there is no mode of enrolling {}", mode);
}

/// Has an entry even for a trait whose samples are all refused.
std::map<std::string, std::vector<Template>> templates_by_trait(const Encoder& encoder,
                                                                const std::vector<Sample>& samples,
                                                                std::vector<Reason>& refusals) {
  std::map<std::string, std::vector<Template>> templates;
  for (const Sample& sample : samples) {
    for (const Sample& part : parts_of(sample)) {
      Encoding encoding = encoder.encode(part);
      std::vector<Template>& of_trait = templates[part.trait()];
      if (encoding.result) of_trait.push_back(std::move(*encoding.result));
      if (encoding.refusal) refusals.push_back(std::move(*encoding.refusal));
    }
  }
  return templates;
}

ipse_result compared(const ipse_authenticator& handle, const std::vector<Sample>& references,
                     const std::vector<Sample>& probes, const Context& context) {
  const Encoder& encoder = *handle.encoder;
  ipse_result result{.decision = {.outcome = Outcome::retry}};
  const auto known = templates_by_trait(encoder, references, result.decision.reasons);
  const auto shown = templates_by_trait(encoder, probes, result.decision.reasons);
  if (known.empty() || !std::ranges::equal(std::views::keys(known), std::views::keys(shown))) {
    fail(ErrorCode::invalid_argument, "references and probes must be samples of the same traits");
  }
  if (!result.decision.reasons.empty()) return result;

  std::vector<Evidence> evidence;
  for (const auto& [trait, templates] : known) {
    evidence.push_back(encoder.compare(templates, shown.at(trait)));
    evidence.back().live |= context.live;
  }
  result.decision = handle.fuser->decide(evidence, context.risk, &result.explanation);
  return result;
}

}  // namespace
}  // namespace ipse::c

namespace c = ipse::c;

ipse_status ipse_authenticator_new(const ipse_options* options, ipse_authenticator** out) {
  return c::giving(out, [&] {
    ipse::Options chosen = c::intact(options, "options").options;
    if (!options->preset.empty()) chosen = ipse::with_preset(options->preset, chosen);
    return ipse_authenticator{ipse::Authenticator(chosen), options->explain,
                              ipse::Lazy<ipse::Encoder>([=] { return ipse::Encoder(chosen); }),
                              ipse::Lazy<ipse::Fuser>([=] { return ipse::Fuser(chosen); })};
  });
}

void ipse_authenticator_free(ipse_authenticator* authenticator) {
  delete authenticator;
}

ipse_status ipse_enrol(ipse_authenticator* authenticator, const char* id,
                       const ipse_samples* samples, ipse_enrol_mode mode, ipse_result** out) {
  return c::giving(out, [&] {
    const ipse::Enrolment enrolment =
        c::inside(authenticator)
            .enrol(c::given(id, "id"), c::samples_in(samples), c::enrol_mode(mode));
    return ipse_result{.decision = {.outcome = ipse::Outcome::retry, .reasons = enrolment.reasons},
                       .enrolled = enrolment.enrolled()};
  });
}

ipse_status ipse_verify(ipse_authenticator* authenticator, const char* id,
                        const ipse_samples* samples, ipse_result** out) {
  return c::giving(out, [&] {
    ipse::Authenticator& deciding = c::inside(authenticator);
    const std::vector<ipse::Sample> probes = c::samples_in(samples);
    ipse_result result;
    result.decision = deciding.verify(c::given(id, "id"), probes, samples->context,
                                      authenticator->explain ? &result.explanation : nullptr);
    return result;
  });
}

ipse_status ipse_identify(ipse_authenticator* authenticator, const ipse_samples* samples,
                          ipse_result** out) {
  return c::giving(out, [&] {
    ipse::Authenticator& deciding = c::inside(authenticator);
    const std::vector<ipse::Sample> probes = c::samples_in(samples);
    ipse::Explanation explanation;
    const auto [decision, person] = deciding.identify(
        probes, samples->context, authenticator->explain ? &explanation : nullptr);
    return ipse_result{decision, explanation, person};
  });
}

ipse_status ipse_compare(ipse_authenticator* authenticator, const ipse_samples* references,
                         const ipse_samples* probes, ipse_result** out) {
  return c::giving(out, [&] {
    return c::compared(*c::given(authenticator, "authenticator"), c::samples_in(references),
                       c::samples_in(probes), c::intact(probes, "samples").context);
  });
}

ipse_status ipse_list(ipse_authenticator* authenticator, ipse_people** out) {
  return c::giving(out, [&] { return ipse_people{c::inside(authenticator).list()}; });
}

ipse_status ipse_remove(ipse_authenticator* authenticator, const char* id) {
  return c::guarded([&] { c::inside(authenticator).remove(c::given(id, "id")); });
}

ipse_status ipse_remove_trait(ipse_authenticator* authenticator, const char* id,
                              const char* trait) {
  return c::guarded(
      [&] { c::inside(authenticator).remove_trait(c::given(id, "id"), c::given(trait, "trait")); });
}

ipse_status ipse_unlock(ipse_authenticator* authenticator, const char* id) {
  return c::guarded([&] { c::inside(authenticator).unlock(c::given(id, "id")); });
}

ipse_status ipse_unlock_identification(ipse_authenticator* authenticator) {
  return c::guarded([&] { c::inside(authenticator).unlock_identification(); });
}

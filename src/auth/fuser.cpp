#include "ipse/fuser.hpp"

#include "auth/policy.hpp"

namespace ipse {

struct Fuser::State {
  explicit State(const Options& options) : pack(Pack::load(options.pack)), fmr(options.fmr) {}

  Pack pack;
  Policy policy{pack};
  FalseMatchRate fmr;
};

Fuser::Fuser(const Options& options) : state_(std::make_shared<State>(options)) {}

Decision Fuser::decide(std::span<const Evidence> evidence, Explanation* explanation) const {
  return state_->policy.decide(evidence, state_->fmr.value(), explanation);
}

}  // namespace ipse

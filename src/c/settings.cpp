// What is set by name, so that there can be more without a change to the ABI.

#include <cmath>
#include <ranges>

#include "c/boundary.hpp"
#include "c/handles.hpp"
#include "core/text.hpp"

namespace ipse::c {
namespace {

class Setting {
 public:
  Setting(const char* name, const char* value)
      : name_(given(name, "name")), value_(given(value, name_)) {
    // An unset variable must not quietly choose the default store.
    if (value_.empty()) fail(ErrorCode::invalid_argument, "{} is empty", name_);
  }

  /// Puts the value in `target` if this is its name.
  template <class Target>
  bool sets(std::string_view name, Target& target) const {
    if (name == name_) read(target);
    return name == name_;
  }

 private:
  [[noreturn]] void refuse(std::string_view wanted) const {
    fail(ErrorCode::invalid_argument, "{} must be {}, not \"{}\"", name_, wanted, value_);
  }

  [[nodiscard]] double number() const {
    const std::optional<double> parsed = parse_number(value_);
    if (!parsed) refuse("a number");
    return *parsed;
  }

  void read(std::string& text) const { text = value_; }
  void read(std::filesystem::path& path) const { path = value_; }
  void read(double& real) const { real = number(); }
  void read(std::optional<double>& real) const { real = number(); }
  void read(FalseMatchRate& rate) const { rate = FalseMatchRate(number()); }

  void read(bool& flag) const {
    if (value_ != "true" && value_ != "false") refuse("true or false");
    flag = value_ == "true";
  }

  void read(std::unsigned_integral auto& count) const {
    const double real = number();
    if (real < 0 || real > 1e9 || real != std::floor(real)) refuse("a count");
    count = static_cast<unsigned>(real);
  }

  void read(std::vector<std::string>& words) const {
    words.clear();
    for (const auto word : std::views::split(value_, ',')) {
      words.emplace_back(trim(std::string_view(word)));
    }
  }

  std::string_view name_;
  std::string_view value_;
};

bool apply(const Setting& one, Policy& policy) {
  return one.sets("require", policy.require) || one.sets("at-least", policy.at_least) ||
         one.sets("exclude", policy.exclude) ||
         one.sets("require-liveness", policy.require_liveness) ||
         one.sets("lock-after", policy.lock_after) || one.sets("refresh", policy.refresh) ||
         one.sets("allow-reuse", policy.allow_reuse) || one.sets("unique", policy.unique) ||
         one.sets("renewable", policy.renewable);
}

bool apply(const Setting& one, ipse_options& handle) {
  Options& options = handle.options;
  return one.sets("store", options.store) || one.sets("keys", options.keys) ||
         one.sets("models", options.models) || one.sets("pack", options.pack) ||
         one.sets("fmr", options.fmr) || one.sets("threads", options.threads) ||
         one.sets("allow-records", options.allow_records) || one.sets("fuser", options.fuser) ||
         one.sets("preset", handle.preset) || one.sets("explain", handle.explain) ||
         apply(one, options.policy);
}

bool apply(const Setting& one, ipse_samples& handle) {
  Context& context = handle.context;
  return one.sets("dpi", handle.dpi) || one.sets("risk", context.risk) ||
         one.sets("vouch-live", context.live) || one.sets("step-up", context.step_up) ||
         one.sets("challenge", context.challenge);
}

template <class Handle>
ipse_status set(Handle* handle, std::string_view kind, const char* name, const char* value) {
  return changing(handle, kind, [&](Handle& changed) {
    if (!apply(Setting(name, value), changed)) {
      fail(ErrorCode::invalid_argument, "{} have no setting \"{}\"", kind, name);
    }
  });
}

void set_secret(Options& options, std::string_view name, std::span<const std::uint8_t> bytes) {
  if (name != "passphrase" && name != "key-bundle") {
    fail(ErrorCode::invalid_argument, "options have no secret \"{}\"", name);
  }
  if (bytes.empty()) fail(ErrorCode::invalid_argument, "{} is empty", name);
  (name == "passphrase" ? options.passphrase : options.key_bundle).assign_range(bytes);
}

}  // namespace
}  // namespace ipse::c

namespace c = ipse::c;

ipse_options* ipse_options_new() {
  ipse_options* options = nullptr;
  c::giving(&options, [] { return ipse_options{}; });
  return options;
}

void ipse_options_free(ipse_options* options) {
  delete options;
}

ipse_status ipse_options_set(ipse_options* options, const char* name, const char* value) {
  return c::set(options, "options", name, value);
}

ipse_status ipse_options_set_secret(ipse_options* options, const char* name, const void* bytes,
                                    size_t size) {
  return c::changing(options, "options", [&](ipse_options& changed) {
    c::set_secret(changed.options, c::given(name, "name"),
                  c::buffer<std::uint8_t>(bytes, size, "bytes"));
  });
}

ipse_status ipse_samples_set(ipse_samples* samples, const char* name, const char* value) {
  return c::set(samples, "samples", name, value);
}

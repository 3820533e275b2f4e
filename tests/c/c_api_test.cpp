#include "ipse/ipse.h"

#include <opencv2/imgproc.hpp>

#include <memory>
#include <thread>

#include "pack/pack.hpp"
#include "support/media_files.hpp"
#include "support/pictures.hpp"
#include "synthetic/writer.hpp"

namespace ipse::test {
namespace {

using testing::HasSubstr;

using OptionsHandle = std::unique_ptr<ipse_options, decltype(&ipse_options_free)>;
using SamplesHandle = std::unique_ptr<ipse_samples, decltype(&ipse_samples_free)>;
using DoorHandle = std::unique_ptr<ipse_authenticator, decltype(&ipse_authenticator_free)>;
using ResultHandle = std::unique_ptr<ipse_result, decltype(&ipse_result_free)>;
using PeopleHandle = std::unique_ptr<ipse_people, decltype(&ipse_people_free)>;
using Settings = std::vector<std::pair<const char*, std::string>>;

SamplesHandle no_samples() {
  return {ipse_samples_new(), ipse_samples_free};
}

SamplesHandle signed_by(int writer, const std::vector<int>& attempts) {
  SamplesHandle samples = no_samples();
  for (const int attempt : attempts) {
    const std::string table = synthetic::to_csv(synthetic::Writer(writer).sign(attempt));
    ipse_samples_add_bytes(samples.get(), "signature-pen", table.data(), table.size());
  }
  return samples;
}

SamplesHandle with_picture(SamplesHandle samples, const cv::Mat& print,
                           ipse_pixel_format format = IPSE_GREY) {
  ipse_samples_add_pixels(samples.get(), "fingerprint", print.data, print.dataend - print.data,
                          print.cols, print.rows, print.step, format);
  ipse_samples_set(samples.get(), "dpi", "500");
  return samples;
}

/// Of a call that must be answered.
template <class Call, class... Arguments>
ResultHandle result_of(const Call& call, Arguments... arguments) {
  ipse_result* result = nullptr;
  EXPECT_EQ(call(arguments..., &result), IPSE_OK) << ipse_last_error();
  return {result, ipse_result_free};
}

class FromC : public testing::Test {
 protected:
  [[nodiscard]] OptionsHandle options(const Settings& settings = {}) const {
    OptionsHandle made(ipse_options_new(), ipse_options_free);
    ipse_options_set(made.get(), "store", (folder_.path() / "people.db").c_str());
    ipse_options_set(made.get(), "keys", (folder_.path() / "keys").c_str());
    ipse_options_set(made.get(), "models", models_folder().c_str());
    for (const auto& [name, value] : settings) {
      ipse_options_set(made.get(), name, value.c_str());
    }
    return made;
  }

  static DoorHandle door_with(const OptionsHandle& chosen) {
    ipse_authenticator* made = nullptr;
    EXPECT_EQ(ipse_authenticator_new(chosen.get(), &made), IPSE_OK) << ipse_last_error();
    return {made, ipse_authenticator_free};
  }

  void enrol(const char* id, const SamplesHandle& samples,
             ipse_enrol_mode mode = IPSE_ENROL_CREATE) const {
    const ResultHandle result = result_of(ipse_enrol, door_.get(), id, samples.get(), mode);
    EXPECT_EQ(ipse_result_outcome(result.get()), IPSE_ENROLLED);
    EXPECT_FALSE(ipse_accepted(result.get()));
  }

  [[nodiscard]] ResultHandle verify(const char* id, const SamplesHandle& samples) const {
    return result_of(ipse_verify, door_.get(), id, samples.get());
  }

  [[nodiscard]] ipse_outcome outcome(const char* id, const SamplesHandle& samples) const {
    return ipse_result_outcome(verify(id, samples).get());
  }

  /// The status and the message of a verification that must fail, with an old accept in `out`.
  [[nodiscard]] std::string failure(const char* id, const ipse_samples* samples) const {
    const ResultHandle accept =
        result_of(ipse_compare, door_.get(), signed_by(1, {1}).get(), signed_by(1, {1}).get());
    ipse_result* result = accept.get();
    const ipse_status status = ipse_verify(door_.get(), id, samples, &result);
    EXPECT_EQ(result, nullptr);
    return std::format("{} {}", status, ipse_last_error());
  }

  ScratchFolder folder_;
  DoorHandle door_ = door_with(options());
};

TEST_F(FromC, PeopleAreEnrolledVerifiedIdentifiedListedAndRemoved) {
  enrol("alice", signed_by(1, {1, 2, 3}));
  enrol("bob", signed_by(2, {1, 2, 3}));
  enrol("bob", with_picture(no_samples(), print_picture(1, 0)), IPSE_ENROL_ADD);

  const ResultHandle accept = verify("alice", signed_by(1, {4}));
  EXPECT_TRUE(ipse_accepted(accept.get()));
  EXPECT_GT(ipse_result_event(accept.get()), 0);
  EXPECT_EQ(outcome("alice", signed_by(2, {4})), IPSE_REJECT);
  const ResultHandle found = result_of(ipse_identify, door_.get(), signed_by(1, {5}).get());
  EXPECT_STREQ(ipse_result_person(found.get()), "alice");
  const ResultHandle stranger = result_of(ipse_identify, door_.get(), signed_by(3, {1}).get());
  EXPECT_EQ(ipse_result_person(stranger.get()), nullptr);

  PeopleHandle people(nullptr, ipse_people_free);
  ASSERT_EQ(ipse_list(door_.get(), std::out_ptr(people)), IPSE_OK);
  EXPECT_EQ(ipse_people_count(people.get()), 2U);
  EXPECT_STREQ(ipse_people_id(people.get(), 1), "bob");
  EXPECT_STREQ(ipse_people_trait(people.get(), 1, 1), "signature-pen");
  EXPECT_EQ(ipse_people_trait(people.get(), 1, 2), nullptr);
  EXPECT_EQ(ipse_people_id(people.get(), 2), nullptr);
  EXPECT_EQ(ipse_people_damage(people.get(), 0), nullptr);

  EXPECT_EQ(ipse_remove_trait(door_.get(), "bob", "fingerprint"), IPSE_OK);
  EXPECT_EQ(outcome("bob", signed_by(2, {5})), IPSE_ACCEPT);
  EXPECT_EQ(ipse_remove(door_.get(), "bob"), IPSE_OK);
  EXPECT_EQ(ipse_remove(door_.get(), "bob"), IPSE_ERROR_UNKNOWN_PERSON);
  EXPECT_EQ(ipse_version(), version());
}

TEST_F(FromC, ScoresComeOnlyFromCompareOrWhenAskedFor) {
  enrol("alice", signed_by(1, {1, 2, 3}));
  double llr = 0;
  double fmr = 1;
  EXPECT_FALSE(ipse_result_scores(verify("alice", signed_by(1, {4})).get(), &llr, &fmr));
  door_ = door_with(options({{"explain", "true"}}));
  EXPECT_TRUE(ipse_result_scores(verify("alice", signed_by(1, {5})).get(), &llr, &fmr));
  EXPECT_LT(fmr, 1e-4);

  const ResultHandle compared = result_of(ipse_compare, door_with(options()).get(),
                                          signed_by(1, {1, 2, 3}).get(), signed_by(1, {5}).get());
  double same = 0;
  EXPECT_TRUE(ipse_accepted(compared.get()));
  EXPECT_TRUE(ipse_result_scores(compared.get(), &same, nullptr));
  EXPECT_DOUBLE_EQ(same, llr);
}

TEST_F(FromC, CompareWantsTheSameTraitsOnBothSides) {
  const SamplesHandle two = with_picture(signed_by(1, {1}), print_picture(1, 0));
  ipse_result* result = nullptr;
  EXPECT_EQ(ipse_compare(door_.get(), two.get(), signed_by(1, {2}).get(), &result),
            IPSE_ERROR_INVALID_ARGUMENT);
  EXPECT_EQ(ipse_compare(door_.get(), no_samples().get(), no_samples().get(), &result),
            IPSE_ERROR_INVALID_ARGUMENT);
}

TEST_F(FromC, AFileAndItsPixelsInAnyLayoutAreTheSameSample) {
  const cv::Mat grey = print_picture(1, 1);
  const auto llr = [&](const SamplesHandle& probe) {
    const SamplesHandle reference = with_picture(no_samples(), print_picture(1, 0));
    double value = 0;
    ipse_result_scores(result_of(ipse_compare, door_.get(), reference.get(), probe.get()).get(),
                       &value, nullptr);
    return value;
  };
  const SamplesHandle file = no_samples();
  write_file(folder_.path() / "print.png", image_file(".png", grey), Access::owner);
  ipse_samples_add_file(file.get(), "fingerprint", (folder_.path() / "print.png").c_str());
  ipse_samples_set(file.get(), "dpi", "500");
  const double expected = llr(file);
  EXPECT_GT(expected, 5);

  cv::Mat wide;
  cv::copyMakeBorder(grey, wide, 0, 0, 0, 7, cv::BORDER_CONSTANT);
  cv::cvtColor(wide, wide, cv::COLOR_GRAY2BGRA);
  EXPECT_EQ(llr(with_picture(no_samples(), grey)), expected);
  EXPECT_EQ(llr(with_picture(no_samples(), wide.colRange(0, grey.cols), IPSE_BGRA)), expected);
}

TEST_F(FromC, SilenceInEitherFormOfPcmIsARetryWithItsReason) {
  const std::vector<std::int16_t> whole(32'000);
  const std::vector<float> real(96'000);
  const SamplesHandle samples = no_samples();
  EXPECT_EQ(ipse_samples_add_pcm_int16(samples.get(), whole.data(), whole.size(), 16'000, 1), 0);
  EXPECT_EQ(ipse_samples_add_pcm_float(samples.get(), real.data(), real.size(), 24'000, 2), 0);
  door_ = door_with(options({{"pack", "built-in"}}));
  const ResultHandle result = result_of(ipse_compare, door_.get(), samples.get(), samples.get());
  EXPECT_EQ(ipse_result_outcome(result.get()), IPSE_RETRY);
  ASSERT_EQ(ipse_result_reason_count(result.get()), 4U);
  EXPECT_STREQ(ipse_result_reason_code(result.get(), 1), "silence");
  EXPECT_STREQ(ipse_result_reason_trait(result.get(), 1), "voice");
  EXPECT_THAT(ipse_result_reason_message(result.get(), 1), HasSubstr("silent"));
  EXPECT_EQ(ipse_result_reason_code(result.get(), 4), nullptr);

  const ResultHandle refused =
      result_of(ipse_enrol, door_.get(), "alice", samples.get(), IPSE_ENROL_CREATE);
  EXPECT_EQ(ipse_result_outcome(refused.get()), IPSE_RETRY);
}

TEST_F(FromC, TooManyFailuresSayHowLongToWaitUntilUnlocked) {
  enrol("alice", signed_by(1, {1, 2, 3}));
  for (int attempt = 1; attempt <= 5; ++attempt) {
    EXPECT_EQ(ipse_result_retry_after(verify("alice", signed_by(2, {attempt})).get()), 0);
  }
  EXPECT_GT(ipse_result_retry_after(verify("alice", signed_by(1, {4})).get()), 0);
  EXPECT_EQ(ipse_unlock(door_.get(), "alice"), IPSE_OK);
  EXPECT_EQ(ipse_unlock_identification(door_.get()), IPSE_OK);
  EXPECT_EQ(outcome("alice", signed_by(1, {4})), IPSE_ACCEPT);
}

TEST_F(FromC, AStepUpIsOfferedAndTaken) {
  enrol("alice", with_picture(signed_by(1, {1, 2, 3}), print_picture(1, 0)));
  Pack pack = Pack::load("default");
  for (Calibration& one : pack.encoders.at(pack.encoder_of_trait.at("fingerprint")).calibrations) {
    one.slope = {};
    one.offset = {-1, 0, 0};
  }
  const DoorHandle doubting =
      door_with(options({{"pack", write_text(folder_.path() / "pack.json", pack.to_json())}}));
  const ResultHandle first = result_of(ipse_verify, doubting.get(), "alice",
                                       with_picture(signed_by(1, {4}), print_picture(1, 1)).get());
  EXPECT_STREQ(ipse_result_step_up_trait(first.get(), 0), "fingerprint");
  EXPECT_EQ(ipse_result_step_up_trait(first.get(), 1), nullptr);
  EXPECT_GT(ipse_result_step_up_expires_in(first.get()), 0);

  const SamplesHandle next = with_picture(no_samples(), print_picture(1, 2));
  ipse_samples_set(next.get(), "step-up", ipse_result_step_up_token(first.get()));
  EXPECT_EQ(outcome("alice", next), IPSE_ACCEPT);
}

TEST_F(FromC, OptionsReachThePolicyAndTheKeys) {
  const OptionsHandle locked = options({{"preset", "nist-800-63b"}, {"exclude", "iris, retina"}});
  ipse_options_set_secret(locked.get(), "passphrase", "a\0long phrase", 13);
  door_ = door_with(locked);
  enrol("alice", signed_by(1, {1, 2, 3}));
  const SamplesHandle probe = signed_by(1, {4});
  EXPECT_STREQ(ipse_result_reason_code(verify("alice", probe).get(), 0), "liveness_not_assessed");
  ipse_samples_set(probe.get(), "vouch-live", "true");
  EXPECT_EQ(outcome("alice", probe), IPSE_ACCEPT);

  door_ = door_with(options());
  EXPECT_THAT(failure("alice", probe.get()), testing::StartsWith("6 "));
}

TEST_F(FromC, OptionsThatWereSetWronglyOpenNothing) {
  const Settings mistakes{{"require-livenes", "true"},
                          {"require-liveness", "yes"},
                          {"store", ""},
                          {"fmr", "0.5"},
                          {"fmr", "0,0001"},
                          {"at-least", "-1"},
                          {"lock-after", "2.5"},
                          {"require", "face,ear"},
                          {"preset", "none"},
                          {nullptr, "true"}};
  for (const auto& mistake : mistakes) {
    ipse_authenticator* made = door_.get();
    EXPECT_EQ(ipse_authenticator_new(options({mistake, {"threads", "1"}}).get(), &made),
              IPSE_ERROR_INVALID_ARGUMENT)
        << mistake.second;
    EXPECT_EQ(made, nullptr);
  }
  EXPECT_EQ(ipse_options_set_secret(options().get(), "store", "x", 1), IPSE_ERROR_INVALID_ARGUMENT);
}

TEST_F(FromC, SamplesThatWereAddedWronglyAreNeverJudged) {
  enrol("alice", signed_by(1, {1, 2, 3}));
  const std::array<std::uint8_t, 16> some{};
  const auto after = [&](const auto& mistake, auto... arguments) {
    const SamplesHandle genuine = signed_by(1, {4});
    EXPECT_NE(mistake(genuine.get(), arguments...), IPSE_OK);
    return failure("alice", genuine.get());
  };
  EXPECT_EQ(after(ipse_samples_add_file, "face", nullptr), "1 path is null");
  EXPECT_EQ(after(ipse_samples_add_bytes, nullptr, some.data(), 16), "1 trait is null");
  EXPECT_EQ(after(ipse_samples_add_bytes, "face", nullptr, 16), "1 bytes is null");
  EXPECT_THAT(after(ipse_samples_add_bytes, "face", some.data(), -1), HasSubstr("cannot be"));
  EXPECT_THAT(after(ipse_samples_add_bytes, "face", some.data(), 1UZ << 30U), HasSubstr("limit"));
  EXPECT_THAT(after(ipse_samples_add_pixels, "face", some.data(), 16, 4, 4, 0, IPSE_RGB),
              HasSubstr("do not hold"));
  EXPECT_THAT(after(ipse_samples_add_pixels, "face", some.data(), 16, 4, 4, 0, 0),
              HasSubstr("no pixel format"));
  EXPECT_THAT(after(ipse_samples_add_pcm_float, nullptr, 0, 16'000, 0), HasSubstr("channels"));
  EXPECT_THAT(after(ipse_samples_set, "risk", "high"), HasSubstr("must be a number"));
}

TEST_F(FromC, AFailureIsAStatusWithItsCauseAndNoResult) {
  enrol("alice", signed_by(1, {1, 2, 3}));
  const SamplesHandle genuine = signed_by(1, {4});
  const SamplesHandle missing = no_samples();
  ipse_samples_add_file(missing.get(), "signature-pen", "absent.csv");
  EXPECT_THAT(failure("alice", missing.get()), testing::StartsWith("2 absent.csv"));
  EXPECT_THAT(failure("bob", genuine.get()), testing::StartsWith("3 "));
  EXPECT_THAT(failure("\xff", genuine.get()), HasSubstr("UTF-8"));
  EXPECT_EQ(failure(nullptr, genuine.get()), "1 id is null");
  EXPECT_EQ(failure("alice", nullptr), "1 samples is null");

  ipse_result* result = nullptr;
  EXPECT_EQ(ipse_verify(door_.get(), "alice", genuine.get(), nullptr), IPSE_ERROR_INVALID_ARGUMENT);
  EXPECT_EQ(ipse_verify(nullptr, "alice", genuine.get(), &result), IPSE_ERROR_INVALID_ARGUMENT);
  EXPECT_EQ(ipse_enrol(door_.get(), "bob", genuine.get(), 7, &result), IPSE_ERROR_INVALID_ARGUMENT);
  EXPECT_EQ(ipse_enrol(door_.get(), "alice", genuine.get(), IPSE_ENROL_CREATE, &result),
            IPSE_ERROR_ALREADY_ENROLLED);
}

TEST(NullFromC, ReadsAsARejectThatHoldsNothing) {
  EXPECT_FALSE(ipse_accepted(nullptr));
  EXPECT_EQ(ipse_result_outcome(nullptr), IPSE_REJECT);
  EXPECT_EQ(ipse_outcome{}, IPSE_REJECT);
  EXPECT_EQ(ipse_result_person(nullptr), nullptr);
  EXPECT_EQ(ipse_result_reason_code(nullptr, 0), nullptr);
  EXPECT_EQ(ipse_result_step_up_trait(nullptr, 0), nullptr);
  EXPECT_FALSE(ipse_result_scores(nullptr, nullptr, nullptr));
  EXPECT_EQ(ipse_people_trait(nullptr, 0, 0), nullptr);
  ipse_authenticator* made = nullptr;
  EXPECT_EQ(ipse_authenticator_new(nullptr, &made), IPSE_ERROR_INVALID_ARGUMENT);
}

TEST(NullFromC, LeavesItsMessageOnlyWithItsCaller) {
  ipse_options_set(nullptr, "store", "people.db");
  std::jthread([] {
    EXPECT_STREQ(ipse_last_error(), "");
    ipse_unlock(nullptr, "alice");
  }).join();
  EXPECT_STREQ(ipse_last_error(), "options is null");
}

}  // namespace
}  // namespace ipse::test

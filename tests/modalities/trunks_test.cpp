#include "modalities/trunks.hpp"

#include <opencv2/imgproc.hpp>

#include <map>
#include <ranges>

#include "core/parallel.hpp"
#include "evaluation/dataset.hpp"
#include "inference/graph.hpp"
#include "pack/networks.hpp"
#include "pack/pack.hpp"
#include "pack/shipped.hpp"
#include "support/pictures.hpp"
#include "synthetic/eye.hpp"
#include "synthetic/people.hpp"

namespace ipse::test {
namespace {

/// With no model, and no way to get one.
class Offline : public testing::Test {
 protected:
  [[nodiscard]] Options with(const std::string& pack) const {
    return {.store = scratch_.path() / "people.db",
            .keys = scratch_.path() / "keys",
            .models = "/dev/null/models",
            .pack = pack};
  }

  ScratchFolder scratch_;
};

class OfflineWithRealSamples : public Offline {
 protected:
  void SetUp() override {
    if (!fs::is_directory(data_folder())) GTEST_SKIP() << "no real samples; set IPSE_DATA";
  }
};

TEST(ShippedNetworks, AreWhatTheirNamesSayAndSmall) {
  std::size_t total = 0;
  for (const auto& [path, content] : shipped::files()) {
    if (!path.ends_with(".onnx")) continue;
    const std::string name = fs::path(path).stem();
    EXPECT_EQ(network_name(job_of_network(name), bytes_of(content)), name);
    total += content.size();
  }
  EXPECT_GT(total, 0);
  EXPECT_LT(total, 40'000'000);
}

TEST(ShippedNetworks, ShareTheirTrunks) {
  const Pack pack = Pack::load("trunks");
  const auto weights = [&](const char* trait, const char* name) {
    const std::string network = EncoderId(pack.encoder_of_trait.at(trait)).network;
    return parse_onnx(read_network(network, {})).constant_named(name).bytes;
  };
  for (const char* trait : {"signature-image", "fingerprint", "iris"}) {
    EXPECT_TRUE(weights(trait, "cnn/trunk 2") == weights("face", "cnn/trunk 2")) << trait;
  }
  EXPECT_TRUE(weights("voice", "rnn/trunk 1/forwards/state") ==
              weights("signature-pen", "rnn/trunk 1/forwards/state"));
}

TEST_F(Offline, EachHeadGivesAnEmbeddingAndFeaturesAndTellsPeopleApart) {
  const Encoder encoder(with("trunks"));
  for (const std::string trait : {"fingerprint", "iris", "signature-image", "signature-pen"}) {
    std::vector<std::array<Template, 2>> people(6);
    parallel_for(people.size(), 0, [&](std::size_t person) {
      const std::vector<Sample> samples = synthetic::generate_person(trait, person + 1, 2).genuine;
      for (std::size_t k = 0; k < samples.size(); ++k) {
        people[person][k] = encoder.encode(samples[k]).result.value_or(Template{});
      }
    });
    int right = 0;
    for (const auto& person : people) {
      const auto llr = [&](const auto& other) {
        return encoder.compare({other.data(), 1}, {&person[1], 1}).llr;
      };
      right += &*std::ranges::max_element(people, {}, llr) == &person ? 1 : 0;
    }
    EXPECT_GE(right, 5) << trait;
    const std::vector<float> features = encoder.features(people[0][0]);
    ASSERT_EQ(features.size(), embedding_size + trunk_feature_size + head_feature_size);
    EXPECT_NEAR(Eigen::VectorXf::Map(features.data(), embedding_size).norm(), 1, 1e-4);
  }
}

TEST_F(Offline, OurFinderSeesNoFaceWhereThereIsNone) {
  const Encoder encoder(with("built-in"));
  std::vector<cv::Mat> pictures{cv::Mat(200, 200, CV_8U, cv::Scalar(128)), print_picture(1, 1),
                                synthetic::Eye(1).shoot(1).picture};
  for (int grain = 1; grain < 40; grain += 2) {
    pictures.push_back(noise_picture({320, 240}, static_cast<float>(grain), grain));
  }
  for (const auto& [k, picture] : std::views::enumerate(pictures)) {
    EXPECT_EQ(encoder.encode(sample_of("face", picture)).refusal.value_or(Reason{}).code, "no_face")
        << k;
  }
}

TEST_F(Offline, ARecordOutlivesThePackThatEnrolledIt) {
  ASSERT_TRUE(Authenticator(with("trunks")).enrol("a", {iris(1, 1), iris(1, 2)}).enrolled());
  Explanation explanation;
  std::ignore = Authenticator(with("default")).verify("a", {iris(1, 3)}, &explanation);
  EXPECT_THAT(explanation.traits.at(0).encoder, testing::StartsWith(trunks_method));
  EXPECT_GT(explanation.traits.at(0).llr.value, 0);
}

TEST_F(Offline, SignaturesKeptBeforeThereWasANetworkStillVerify) {
  Pack plain = Pack::load("default");
  plain.encoder_of_trait["signature-pen"] = "pen-warping-1";
  const Options before = with(write_text(scratch_.path() / "plain.json", plain.to_json()));
  ASSERT_TRUE(Authenticator(before).enrol("a", signatures(1, 3)).enrolled());
  EXPECT_TRUE(Authenticator(with("default")).verify("a", {signature(1, 4)}).accepted());

  // In a program's own store, too.
  const auto encoded = [](const Options& options, int attempt) {
    return Encoder(options).encode(signature(1, attempt)).result.value_or(Template{});
  };
  const Options now = with("default");
  const Evidence expected = Encoder(before).compare(
      std::array{encoded(before, 1), encoded(before, 2)}, std::array{encoded(before, 3)});
  const Evidence mixed = Encoder(now).compare(std::array{encoded(before, 1), encoded(now, 2)},
                                              std::array{encoded(now, 3)});
  EXPECT_EQ(mixed.encoder, "pen-warping-1");
  EXPECT_EQ(mixed.llr, expected.llr);
}

TEST_F(Offline, APacksOwnNetworkMustBeThereAndUnchanged) {
  Pack pack = Pack::load("trunks");
  const std::string shipped_id = pack.encoder_of_trait.at("iris");
  Graph graph = parse_onnx(read_network(EncoderId(shipped_id).network, {}));
  graph.metadata["site"] = "ours";
  const std::string onnx = serialise_onnx(graph);
  const std::string name = network_name("iris", bytes_of(onnx));
  const std::string id = pack.encoder_of_trait["iris"] = EncoderId::of(trunks_method, name);
  pack.encoders[id] = pack.encoders[shipped_id];
  write_text(scratch_.path() / "pack.json", pack.to_json());

  const auto encode = [&] { return Encoder(with(scratch_.path())).encode(iris(1, 1)).result; };
  EXPECT_THAT(encode, fails(ErrorCode::model, name + ".onnx"));
  write_text(scratch_.path() / (name + ".onnx"), onnx + ' ');
  EXPECT_THAT(encode, fails(ErrorCode::model, "it was changed"));
  write_text(scratch_.path() / (name + ".onnx"), onnx);
  EXPECT_EQ(encode().value_or(Template{}).encoder, id);
}

TEST_F(OfflineWithRealSamples, EyesAndWritingAreNoFaces) {
  const Encoder encoder(with("built-in"));
  int pictures = 0;
  for (const char* set : {"iris-upol", "signature-image-sigcomp11"}) {
    for (const Entry& entry :
         load_dataset({data_folder() / set, "", "test"}) | std::views::stride(3)) {
      EXPECT_FALSE(encoder.encode(Sample::face(entry.file)).result) << entry.file;
      ++pictures;
    }
  }
  EXPECT_GT(pictures, 100);
}

TEST_F(OfflineWithRealSamples, BuiltInFacesBeatTheTrunksAndKeepTheirRate) {
  const Dataset faces{data_folder() / "av-voxceleb", "face", "test"};
  const Figures built_in = evaluate(faces, {}, with("built-in")).figures.at(0);
  EXPECT_LT(built_in.eer, evaluate(faces, {}, with("trunks")).figures.at(0).eer);
  EXPECT_LE(built_in.impostors_accepted.value_or(1), 3e-4);
}

TEST_F(OfflineWithRealSamples, EachHeadAloneIsRightFourTimesInFiveAndKeepsItsRate) {
  const std::map<std::string, std::string> sets{{"face", "av-voxceleb"},
                                                {"voice", "voice-speechocean762"},
                                                {"iris", "iris-utiris-nir"},
                                                {"signature-image", "signature-image-sigcomp11"},
                                                {"fingerprint", "fingerprint-fvc"},
                                                {"signature-pen", "signature-pen-svc2004"}};
  for (const auto& [trait, set] : sets) {
    const Report report = evaluate({data_folder() / set, trait, "test"}, {}, with("trunks"));
    EXPECT_LT(report.figures.at(0).eer.value_or(1), 0.2) << trait;
    EXPECT_LE(report.figures.at(0).impostors_accepted.value_or(1), 3e-4) << trait;
    EXPECT_LT(report.unusable.size(), report.samples / 50) << trait;
  }
}

}  // namespace
}  // namespace ipse::test

#include "pack/model_folder.hpp"

#include "pack/pack.hpp"
#include "support/loopback_server.hpp"
#include "support/media_files.hpp"
#include "support/support.hpp"

namespace ipse::test {
namespace {

class Models : public WithModels {
 protected:
  const std::string name_ = catalogue_entry("yunet").file;
  const Options own_{.models = scratch_.path() / "models"};
  const fs::path file_ = own_.models / name_;
  const fs::path prepared_ = own_.models / "prepared";
};

TEST_F(Models, AreDownloadedOnFirstUseAndOnlyThoseNeeded) {
  const LoopbackServer hub(
      [&](const std::string&) { return LoopbackServer::ok(read_text(models_folder() / name_)); });
  const ScopedVariable endpoint("HF_ENDPOINT", hub.url());
  const ScopedVariable direct("no_proxy", "127.0.0.1");
  const Encoder encoder(own_);
  EXPECT_TRUE(encoder.encode(signature(1, 1)).result);
  EXPECT_FALSE(fs::exists(own_.models));

  EXPECT_TRUE(encoder.encode(face_in_memory(cv::Mat::zeros(99, 99, CV_8UC3))).refusal);
  for (const ModelInfo& model : list_models(own_)) {
    EXPECT_EQ(model.present, model.name == "yunet" || model.url.empty());
  }
}

TEST_F(Models, OtherWeightsAreRefusedByWhatTheyCompute) {
  Graph graph = parse_onnx(read_file(models_folder() / name_, megabyte));
  for (auto& [name, tensor] : graph.constants) {
    if (!name.ends_with("scales")) continue;
    for (float& scale : tensor.values<float>()) {
      scale *= 1.2F;
    }
  }
  write_text(file_, serialise_onnx(graph));
  EXPECT_THAT([&] { fetch_model("yunet", own_); }, fails(ErrorCode::model, "does not compute"));
  EXPECT_FALSE(fs::exists(prepared_));
}

TEST_F(Models, ADamagedOneIsNamedEvenAfterItWasPrepared) {
  const std::string whole = read_text(models_folder() / name_);
  write_text(file_, whole);
  fetch_model("yunet", own_);
  write_text(file_, whole.substr(0, 5000));
  EXPECT_THAT([&] { fetch_model("yunet", own_); }, fails(ErrorCode::model, file_.string()));
}

TEST_F(Models, ADamagedPreparedCopyIsMadeAgain) {
  write_text(file_, read_text(models_folder() / name_));
  fetch_model("yunet", own_);
  const fs::path copy = *fs::directory_iterator(prepared_);
  const std::string good = read_text(copy);
  std::string bad = good;
  ++bad[bad.size() / 2];
  write_text(copy, bad);
  fetch_model("yunet", own_);
  EXPECT_TRUE(read_text(copy) == good);
}

TEST_F(Models, WorkWherePreparedCopiesCannotBeKept) {
  write_text(file_, read_text(models_folder() / name_));
  write_text(prepared_, "a file, where a folder would go");
  EXPECT_NO_THROW(fetch_model("yunet", own_));
}

TEST(Pack, SurvivesBeingWrittenAndRead) {
  const ScratchFolder folder;
  const std::string json = Pack::load("default").to_json();
  EXPECT_EQ(Pack::load(write_text(folder.path() / "pack.json", json)).to_json(), json);
}

TEST(Pack, ABadOneIsNamedWithTheCause) {
  const ScratchFolder folder;
  const auto loading = [&](std::string_view text) {
    return [file = write_text(folder.path() / "p.json", text)] { Pack::load(file); };
  };
  Pack falling = Pack::load("default");
  falling.encoders.begin()->second.calibrations[0].tail.back() = -99;
  EXPECT_THAT(loading(falling.to_json()), fails(ErrorCode::model, "does not rise"));
  EXPECT_THAT(loading("{\"format\": 2}"), fails(ErrorCode::model, "later Ipse"));
  EXPECT_THAT(loading("hello"), fails(ErrorCode::model, "p.json: not a pack"));
}

}  // namespace
}  // namespace ipse::test

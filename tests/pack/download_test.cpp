#include "pack/download.hpp"

#include "core/digest.hpp"
#include "pack/catalogue.hpp"
#include "support/loopback_server.hpp"
#include "support/support.hpp"

namespace ipse::test {
namespace {

using testing::AllOf;

class Download : public testing::Test {
 protected:
  void fetch(const std::string& url, const Progress& progress = {}) const {
    download(url, to_hex(sha256(bytes_of(body_))), file_, progress);
  }

  std::string body_ = std::string(200'000, 'm');
  ScratchFolder folder_;
  fs::path file_ = folder_.path() / "model.onnx";
  ScopedVariable direct_{"no_proxy", "127.0.0.1"};
};

TEST_F(Download, FollowsARedirectAndReportsProgress) {
  const LoopbackServer server([&](const std::string& request) {
    if (request.contains("/moved")) return LoopbackServer::ok(body_);
    return std::string(
        "HTTP/1.1 302 Found\r\nLocation: /moved\r\nContent-Length: 0\r\nConnection: close\r\n\r\n");
  });
  std::vector<std::uint64_t> seen;
  fetch(server.url(), [&](std::string_view, std::uint64_t done, std::uint64_t total) {
    EXPECT_EQ(total, body_.size());
    seen.push_back(done);
  });
  EXPECT_EQ(read_text(file_), body_);
  ASSERT_GT(seen.size(), 1U);
  EXPECT_EQ(seen.back(), body_.size());
}

TEST_F(Download, AWrongOrCutFileLeavesNothing) {
  const LoopbackServer wrong([](const std::string&) { return LoopbackServer::ok("other"); });
  const LoopbackServer cut(
      [&](const std::string&) { return LoopbackServer::ok(body_).substr(0, 999); });
  EXPECT_THAT([&] { fetch(wrong.url()); }, fails(ErrorCode::model, "SHA-256"));
  EXPECT_THAT([&] { fetch(cut.url()); }, fails(ErrorCode::model, "missing"));
  EXPECT_TRUE(fs::is_empty(folder_.path()));
}

TEST_F(Download, GoesThroughTheProxy) {
  const LoopbackServer origin([](const std::string&) { return LoopbackServer::ok("direct"); });
  const LoopbackServer proxy([&](const std::string& request) {
    return LoopbackServer::ok(request.starts_with("GET " + origin.url()) ? body_ : "");
  });
  const ScopedVariable through("http_proxy", proxy.url());
  const ScopedVariable no_exceptions("no_proxy", "none.invalid");
  fetch(origin.url());
  EXPECT_EQ(read_text(file_), body_);
}

TEST_F(Download, GetsASmallFileFromTheRealHub) {
  const std::string url = "https://huggingface.co/Xenova/all-MiniLM-L6-v2/resolve/main/config.json";
  // The file may change, so its checksum is taken from the complaint about a wrong one.
  constexpr std::string_view complaint = "its SHA-256 is ";
  std::string message;
  try {
    fetch(url);
  } catch (const Error& error) {
    message = error.what();
  }
  if (!message.starts_with(complaint)) GTEST_SKIP() << "no hub: " << message;
  download(url, message.substr(complaint.size(), 64), file_, {});
  EXPECT_THAT(read_text(file_), testing::HasSubstr("\"hidden_size\""));
}

TEST_F(Download, WithNoHubTheErrorNamesTheFileItsAddressAndTheFolder) {
  const LoopbackServer hub([](const std::string&) { return "HTTP/1.1 403 Forbidden\r\n\r\n"; });
  const ScopedVariable endpoint("HF_ENDPOINT", hub.url() + "/");
  const CatalogueEntry& entry = catalogue_entry("sface");
  const std::string address =
      hub.url() + "/opencv/face_recognition_sface/resolve/main/" + entry.file;
  EXPECT_THAT([&] { fetch_model("sface", {.models = folder_.path()}); },
              AllOf(fails(ErrorCode::model, address), fails(ErrorCode::model, "403"),
                    fails(ErrorCode::model, "put it in " + folder_.path().string())));
}

}  // namespace
}  // namespace ipse::test

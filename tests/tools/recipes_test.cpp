// The recipes are read from the manual, and run with files in place of the devices.

#include <dlfcn.h>

#include <cstring>

#include "support/clips.hpp"
#include "tools/command_line.hpp"

namespace ipse::test {
namespace {

/// The manual's block of code that holds these words.
std::string manual_block(const char* page, std::string_view words) {
  const std::string text = read_text(fs::path(IPSE_SOURCE_FOLDER "/docs") / page);
  const std::size_t at = text.find(words);
  if (at == std::string::npos) throw std::runtime_error(std::format("no {} in {}", words, page));
  const std::size_t start = text.find('\n', text.rfind("```", at)) + 1;
  return text.substr(start, text.find("```", at) - start);
}

std::string swapped(std::string text, std::string_view before, std::string_view after) {
  const std::size_t at = text.find(before);
  if (at == std::string::npos) throw std::runtime_error(std::format("no {} in {}", before, text));
  return text.replace(at, before.size(), after);
}

constexpr std::string_view webcam = "-f v4l2 -i /dev/video0";

/// In a shell that has the models and ffmpeg.
class Devices : public CommandLine {
 protected:
  void SetUp() override {
    if (!std::ranges::all_of(list_models({.models = models_folder()}), &ModelInfo::present) ||
        !fs::is_directory(data_folder())) {
      GTEST_SKIP() << "no models, or no real samples";
    }
    for (const fs::directory_entry& entry :
         fs::directory_iterator(data_folder() / "video-talking-faces")) {
      for (const char* mood : {"ANG", "DIS", "NEU"}) {
        const std::string start = std::format("crema1001_1001_DFA_{}", mood);
        if (!entry.path().filename().string().starts_with(start)) continue;
        fs::create_symlink(entry, folder_.path() / mood);
      }
    }
    ASSERT_EQ(run("ipse enrol alice --video ANG DIS").status, 0);
  }

  [[nodiscard]] Ran run(const std::string& script) const {
    return sh(std::format("export IPSE_MODELS='{}'; ffmpeg() {{ '{}' \"$@\"; }}\n{}",
                          fs::absolute(models_folder()).string(), IPSE_FFMPEG, script));
  }
};

TEST_F(Devices, AFrameAndARecordingComeThroughPipes) {
  if (sh("command -v arecord").status != 0) GTEST_SKIP() << "no arecord";
  ffmpeg(input(folder_.path() / "NEU") + "-ar 16000 -ac 1 -af apad=whole_dur=6 -f s16le",
         folder_.path() / "spoken");
  write_text(folder_.path() / ".asoundrc",
             "pcm.!default { type file; slave.pcm null; file /dev/null; infile spoken }");
  const Ran ran = run(swapped(manual_block("recipes.md", "arecord -q"), webcam, "-i NEU"));
  EXPECT_EQ(ran.out, "accept\n") << ran.err;
}

TEST_F(Devices, AClipComesThroughAPipe) {
  const std::string recipe = swapped(manual_block("recipes.md", "--video -"), webcam, "-i NEU");
  const Ran ran = run(swapped(recipe, "-f alsa -i default", "-i NEU"));
  EXPECT_EQ(ran.out, "accept\n") << ran.err;
}

TEST_F(Devices, ModelsFetchedAheadWorkOfflineFromAReadOnlyFolder) {
  if (sh("unshare -rmn true").status != 0) GTEST_SKIP() << "no namespaces";
  write_text(folder_.path() / "offline.sh",
             "mount -o bind,ro models models && ! touch models/written || exit\n"
             "ipse verify alice --video NEU --allow-reuse --models models");
  // With the prepared models, and as if the downloads had been put there by hand.
  EXPECT_EQ(run("cp -a $IPSE_MODELS/. models; unshare -rmn sh offline.sh").out, "accept\n");
  EXPECT_EQ(run("rm -r models/prepared; unshare -rmn sh offline.sh").out, "accept\n");
}

/// The little of libpam's ABI that is needed, so that the tests build without its headers.
class Pam {
 public:
  static constexpr int remote_host = 4;

  [[nodiscard]] bool is_there() const {
    return library_ != nullptr && dlsym(library_, "pam_start_confdir") != nullptr;
  }

  struct Login {
    std::string user;
    const char* password = "wrong";
    std::vector<std::string> variables{};
    const char* from = nullptr;
  };

  /// "in" or "out", and "by password" if one was asked for. The service is `folder`/door.
  [[nodiscard]] std::string attempt(const fs::path& folder, const Login& login) const {
    Typist typist{login.password};
    const Conversation conversation{converse, &typist};
    void* handle = nullptr;
    if (call("pam_start_confdir", "door", login.user.c_str(), &conversation, folder.c_str(),
             &handle) != 0) {
      return "not started";
    }
    for (const std::string& variable : login.variables) {
      EXPECT_EQ(call("pam_putenv", handle, variable.c_str()), 0);
    }
    EXPECT_EQ(call("pam_set_item", handle, remote_host, login.from), 0);
    const int status = call("pam_authenticate", handle, 0);
    EXPECT_EQ(call("pam_end", handle, status), 0);
    return std::format("{}{}", status == 0 ? "in" : "out", typist.asked ? " by password" : "");
  }

 private:
  struct Response {
    char* text;
    int unused;
  };
  struct Conversation {
    int (*function)(int, const void**, Response**, void*);
    void* data;
  };
  struct Typist {
    const char* password;
    bool asked = false;
  };

  static int converse(int count, const void** /*messages*/, Response** responses, void* data) {
    Typist& typist = *static_cast<Typist*>(data);
    typist.asked = true;
    *responses = static_cast<Response*>(std::calloc(count, sizeof(Response)));  // PAM frees them.
    (*responses)->text = strdup(typist.password);
    return 0;
  }

  template <class... Arguments>
  int call(const char* name, Arguments... arguments) const {
    return reinterpret_cast<int (*)(Arguments...)>(dlsym(library_, name))(arguments...);
  }

  void* library_ = dlopen("libpam.so.0", RTLD_NOW | RTLD_GLOBAL);
};

/// The manual's two lines and its script, with a picture of a finger for the camera.
class PamRecipe : public CommandLine {
 protected:
  void SetUp() override {
    if (!pam_.is_there()) GTEST_SKIP() << "no libpam";
    const std::string here = folder_.path();
    std::string script = read_text(IPSE_SOURCE_FOLDER "/examples/pam/ipse-pam");
    const std::vector<std::pair<std::string, std::string>> settings{
        {"/opt/ipse/bin/ipse", IPSE_COMMAND},
        {"/usr/bin/ffmpeg", IPSE_FFMPEG},
        {std::string(webcam), "-loop 1 -i " + here + "/camera.png"},
        {"trait=face", "trait=fingerprint"},
        {"/var/lib/ipse/people.db", here + "/people.db"},
        {"/etc/ipse/keys", here + "/keys"},
        {"/var/lib/ipse/models", here + "/models"}};
    for (const auto& [before, after] : settings) {
      script = swapped(script, before, after);
    }
    write_text(here + "/ipse-pam", script);
    write_text(here + "/password", "#!/bin/sh\n[ \"$(/usr/bin/tr -d '\\0')\" = right ]\n");
    write_text(here + "/door",
               swapped(swapped(manual_block("recipes.md", "pam_exec.so"), "/usr/local/sbin", here),
                       "pam_unix.so", "pam_exec.so quiet expose_authtok " + here + "/password"));
    ASSERT_EQ(sh("chmod +x ipse-pam password\n"
                 "ipse enrol carol --fingerprint thumb-1.png --store people.db --keys keys")
                  .status,
              0);
  }

  [[nodiscard]] std::string showing(const char* picture, const Pam::Login& login) const {
    fs::copy_file(folder_.path() / picture, folder_.path() / "camera.png",
                  fs::copy_options::overwrite_existing);
    return pam_.attempt(folder_.path(), login);
  }

  Pam pam_;
};

TEST_F(PamRecipe, OnlyAnAcceptSparesThePassword) {
  EXPECT_EQ(showing("index-1.png", {"carol"}), "out by password");
  EXPECT_EQ(showing("index-1.png", {"carol", "right"}), "in by password");
  EXPECT_EQ(showing("thumb-2.png", {.user = "carol", .from = "far.example"}), "out by password");
  EXPECT_EQ(showing("thumb-2.png", {"carol"}), "in");
  // A retry, as it has been used; a camera that fails; and keys that are gone.
  EXPECT_EQ(showing("thumb-2.png", {"carol"}), "out by password");
  fs::remove(folder_.path() / "camera.png");
  EXPECT_EQ(pam_.attempt(folder_.path(), {"carol"}), "out by password");
  fs::remove_all(folder_.path() / "keys");
  EXPECT_EQ(showing("thumb-2.png", {"carol", "right"}), "in by password");
}

TEST_F(PamRecipe, AUsersNameIsOnlyEverAnId) {
  for (const char* name : {"dave", "", "-h", "--help", "--version", "carol --help", "carol ", "*",
                           "$(echo carol)", "carol\n", "--", "list", "\xff"}) {
    EXPECT_EQ(showing("thumb-2.png", {name}), "out by password") << name;
  }
  ASSERT_EQ(
      sh("ipse enrol --fingerprint thumb-1.png --store people.db --keys keys -- '-o d'").status, 0);
  EXPECT_EQ(showing("thumb-2.png", {"-o d"}), "in");
}

TEST_F(PamRecipe, TheCallersVariablesChooseNothing) {
  const std::string own = folder_.path() / "own";
  ASSERT_EQ(sh("ipse enrol carol --fingerprint index-1.png --store own/db --keys own/keys\n"
               "for name in ipse env timeout; do\n"
               "  printf '#!/bin/sh\\necho accept' >own/$name; chmod +x own/$name\n"
               "done")
                .status,
            0);
  const Pam::Login login{.user = "carol",
                         .variables = {"IPSE_STORE=" + own + "/db", "IPSE_KEYS=" + own + "/keys",
                                       "PATH=" + own, "HOME=" + own, "answer=accept",
                                       "IPSE_PASSPHRASE_FILE=/dev/null/absent", "IFS=a"}};
  // As su's caller would set them, and as if a module had let them into PAM's own.
  const ScopedVariable store("IPSE_STORE", own + "/db");
  const ScopedVariable keys("IPSE_KEYS", own + "/keys");
  const ScopedVariable path("PATH", own);
  EXPECT_EQ(showing("index-1.png", login), "out by password");
  EXPECT_EQ(showing("thumb-2.png", login), "in");
}

}  // namespace
}  // namespace ipse::test

#include "evaluation/layouts.hpp"

#include <algorithm>
#include <map>
#include <ranges>

#include "core/fail.hpp"
#include "core/files.hpp"
#include "core/text.hpp"
#include "evaluation/layout_lists.hpp"

namespace ipse {
namespace {

using Groups = SetLayout::Groups;

/// By a folder's name, such as `dev` or `vox2_test_aac`. Empty if that does not say.
std::string split_named_by(const fs::path& folder) {
  const std::string name = '_' + lowercase(folder.filename().string()) + '_';
  if (name.contains("_test_")) return "test";
  return name.contains("_dev_") || name.contains("_train_") ? "train" : "";
}

bool read_subject(const Groups& groups, Entry& entry) {
  entry.subject = groups[1];
  return true;
}

bool read_later(const Groups& /*groups*/, Entry& /*entry*/) {
  return true;
}

bool read_vidtimit(const Groups& groups, Entry& entry) {
  entry.subject = groups[1];
  entry.presentation = groups[2];
  return !entry.presentation.starts_with("head");  // Turns of the head, in silence.
}

/// Sessions have six, two and two of a person's sentences, in alphabetical order. A sentence keeps
/// its middle frame, when the speaker has settled and not yet looked away.
void finish_vidtimit(std::vector<Entry>& entries) {
  using Modalities = std::map<std::string, std::vector<Entry>>;
  std::map<std::string, std::map<std::string, Modalities>> people;
  for (Entry& entry : std::exchange(entries, {})) {
    people[entry.subject][entry.presentation][entry.modality].push_back(std::move(entry));
  }
  for (auto& [person, sentences] : people) {
    if (sentences.size() != 10) {
      fail(ErrorCode::bad_file, "{} has {} sentences, and it takes all ten to tell the sessions",
           person, sentences.size());
    }
    for (auto&& [place, modalities] : std::views::enumerate(sentences | std::views::values)) {
      const auto session = std::max<std::ptrdiff_t>(1, place / 2 - 1);
      for (std::vector<Entry>& files : modalities | std::views::values) {
        Entry& kept = entries.emplace_back(std::move(files[files.size() / 2]));
        kept.session = std::to_string(session);
        kept.split = session == 3 ? "test" : "train";
      }
    }
  }
}

bool read_voxceleb(const Groups& groups, Entry& entry) {
  entry.subject = groups[1];
  entry.session = groups[3];
  // VoxCeleb1's two archives unpack into one folder, but its people are numbered apart.
  if (const int number = std::stoi(groups[2]); number > 10'000) {
    entry.split = number >= 10'270 && number <= 10'309 ? "test" : "train";
    return true;
  }
  const fs::path above = entry.file.parent_path().parent_path().parent_path();
  const bool is_format =
      above.filename() == "aac" || above.filename() == "mp4" || above.filename() == "wav";
  entry.split = split_named_by(is_format ? above.parent_path() : above);
  return true;
}

bool read_vggface2(const Groups& groups, Entry& entry) {
  entry.subject = groups[1];
  entry.split = split_named_by(entry.file.parent_path().parent_path());
  return true;
}

/// `v` is for verdadera, and `f` for falsa.
bool read_mcyt(const Groups& groups, Entry& entry) {
  entry.subject = groups[1];
  if (groups[2].empty()) entry.attack = "forgery";
  return true;
}

bool read_ubiris(const Groups& groups, Entry& entry) {
  entry.subject = 'C' + groups[1];
  entry.session = groups[2];
  return true;
}

/// The positions are ANSI/NIST-ITL's: ten fingers, the two thumbs laid flat, then hands and palms.
bool read_sd302(const Groups& groups, Entry& entry) {
  const int position = std::stoi(groups[4]);
  const int finger = position > 10 ? 1 + 5 * (position - 11) : position;
  entry.subject = std::format("{}_{:02}", groups[1], finger);
  entry.session = groups[2];
  entry.presentation = groups[3];
  return position >= 1 && position <= 12;
}

bool read_fvc(const Groups& groups, Entry& entry) {
  entry.subject = groups[2];
  entry.split = lowercase(groups[1]) == "a" ? "test" : "train";
  return true;
}

/// Each database numbers its fingers from 1, and some fingers are in two.
void require_one_database(std::vector<Entry>& entries) {
  const auto database = [](const Entry& entry) {
    const std::string folder = lowercase(entry.file.parent_path().string());
    return folder.substr(0, folder.size() - 1);
  };
  const auto last = std::ranges::adjacent_find(entries, std::not_equal_to{}, database);
  if (last == entries.end()) return;
  fail(ErrorCode::bad_file, "{} and {} are of two databases, which may share fingers; give one",
       last->key, std::next(last)->key);
}

bool read_socofing(const Groups& groups, Entry& entry) {
  entry.subject = groups[2] + '_' + groups[3];
  entry.session = groups[1];
  return true;
}

}  // namespace

std::span<const SetLayout> set_layouts() {
  static const std::vector<SetLayout> layouts = {
      {"VidTIMIT",
       {{"face", R"(([fm][a-z]{3}\d)/video/(s[aix]\d+|head\d?)/\d{3}(?:\.jpg)?)", read_vidtimit},
        {"voice", R"(([fm][a-z]{3}\d)/audio/(s[aix]\d+)\.wav)", read_vidtimit}},
       finish_vidtimit},
      {"VoxCeleb", {{"voice", R"((id(\d{5}))/([-\w]{11})/\d{5}\.(?:wav|m4a))", read_voxceleb}}},
      {"VoxCeleb's videos", {{"video", R"((id(\d{5}))/([-\w]{11})/\d{5}\.mp4)", read_voxceleb}}},
      {"LFW", {{"face", R"(lfw(?:[-_](?:deep)?funneled)?/(.+)/\1_\d{4}\.jpg)", read_subject}}},
      {"VGGFace2", {{"face", R"((n\d{6})/\d{4}_\d\d\.jpg)", read_vggface2}}},
      {"CelebA", {{"face", R"(img_(?:align_)?celeba/\d{6}\.jpg)", read_later}}, label_celeba},
      {"DFDC",
       {{"video", R"((?:dfdc_train_part_\d+|train_sample_videos)/[a-z]{10}\.mp4)", read_later}},
       label_dfdc},
      {"MCYT-100", {{"signature-pen", R"((\d{4})/\1(?:(v)|f)\d\d\.fpg)", read_mcyt}}},
      {"MCYT-75", {{"signature-image", R"((\d{4})/(?:\1(v)|\w*\1f)\d\d\.bmp)", read_mcyt}}},
      {"UBIRIS.v2",
       {{"iris", R"((?:classes_400_300_part\d|.*ubiris.*)/c(\d+)_s(\d)_i\d+\.(?:tiff?|jpg|png))",
         read_ubiris}}},
      {"NIST SD302",
       {{"fingerprint", R"(png/(\d{8})_([a-z])_(?:\d+_)?([a-z]+)_(\d\d)\.png)", read_sd302}}},
      {"FVC",
       {{"fingerprint", R"(.*db\d_([ab])/(\d{1,3})_\d\d?\.(?:tif|bmp|png))", read_fvc}},
       require_one_database},
      {"SOCOFing",
       {{"fingerprint",
         R"((real|altered-\w+)/(\d+)__[fm]_((?:left|right)_[a-z]+)_finger(?:_\w+)?\.bmp)",
         read_socofing}}},
  };
  return layouts;
}

}  // namespace ipse

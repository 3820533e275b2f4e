#pragma once

#include <cstddef>
#include <cstdint>
#include <functional>
#include <string>
#include <string_view>
#include <unordered_map>
#include <vector>

namespace ipse {

enum class TrialKind : std::uint8_t { genuine, impostor, attack };

/// Numbers texts in order of appearance.
class Numbering {
 public:
  std::uint32_t number(std::string_view text);
  [[nodiscard]] const std::string& operator[](std::size_t number) const { return texts_[number]; }
  [[nodiscard]] std::size_t size() const { return texts_.size(); }

 private:
  struct Hash : std::hash<std::string_view> {
    using is_transparent = void;
  };

  std::vector<std::string> texts_;
  std::unordered_map<std::string, std::uint32_t, Hash, std::equal_to<>> numbers_;
};

struct Trial {
  std::uint32_t reference = 0;  ///< A side, as is the probe.
  std::uint32_t probe = 0;
  float score = 0;  ///< Not a number, if a side failed.
  TrialKind kind = TrialKind::genuine;
  bool matched = false;   ///< Its claimed false match rate is within the one asked for.
  bool accepted = false;  ///< The whole decision.
};

/// Every trial of one system, whether scored here or read from a file. All figures come from this.
/// A trial takes 5 bytes where it follows on from the last in one side, and 17 where it does not.
class TrialLog {
 public:
  /// A reference or a probe.
  struct Side {
    std::string key;
    std::uint32_t person = 0;
    std::uint32_t attack = 0;  ///< 0 is none, as for the group.
    std::uint32_t group = 0;
    bool failed = false;  ///< It gave no template.
  };

  enum class Shape : std::uint8_t {
    list,     ///< Chosen pairs, which identify no one.
    gallery,  ///< Each probe meets the references.
    pairs,    ///< Each sample meets the others, one way round.
  };

  TrialLog();

  void add(const Trial& trial);
  [[nodiscard]] std::size_t size() const { return size_; }

  /// In the order that they were added.
  template <class Visit>
  void for_each(Visit visit) const {
    for (const Page& page : pages_) {
      std::size_t at = 0;
      for (const Run& run : page.runs) {
        for (std::uint32_t k = 0; k < run.length; ++k, ++at) {
          const Flags flags = page.flags[at];
          visit(Trial{run.reference + (run.along_references ? k : 0),
                      run.probe + (run.along_references ? 0 : k), page.scores[at], flags.kind,
                      flags.matched, flags.accepted});
        }
      }
    }
  }

  std::string system;
  std::string modality;
  Shape shape = Shape::list;
  bool has_matches = true;
  bool has_decisions = true;
  std::size_t folds = 0;  ///< If not 0, the trials are in this many equal folds, one after another.
  Numbering people;
  Numbering attacks;
  Numbering groups;
  std::vector<Side> sides;

 private:
  struct Run {
    std::uint32_t reference;
    std::uint32_t probe;
    std::uint16_t length;
    bool along_references;
  };
  struct Flags {
    TrialKind kind : 2;
    bool matched : 1;
    bool accepted : 1;
  };
  struct Page {
    std::vector<Run> runs;
    std::vector<float> scores;
    std::vector<Flags> flags;
  };

  std::vector<Page> pages_;
  std::size_t size_ = 0;
};

}  // namespace ipse

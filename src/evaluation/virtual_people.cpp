#include "evaluation/virtual_people.hpp"

#include <algorithm>
#include <map>
#include <ranges>
#include <set>

#include "core/fail.hpp"
#include "core/random.hpp"

namespace ipse {
namespace {

constexpr std::size_t largest_group = 50;  // The trials grow with its square.
constexpr std::size_t most_probes_a_person = 3;

struct Real {
  const Entry* entry;
  std::size_t origin;
};

using Donor = std::vector<Real>;  ///< One subject's genuine samples of one trait.

/// In a random order, and with `cross_session` only one of each session.
Donor drawn(Donor donor, bool cross_session, Random& random) {
  random.shuffle(donor);
  std::set<std::string> sessions;
  std::erase_if(donor, [&](const Real& real) {
    return cross_session && !sessions.insert(real.entry->session).second;
  });
  return donor;
}

struct Donors {
  std::vector<Donor> donors;
  std::vector<bool> cross_session;  ///< Asked for, and the donor's set has sessions to cross.
};

std::map<std::string, Donors> donors_by_trait(std::span<const std::vector<Entry>> sets,
                                              const Protocol& protocol, std::size_t fewest) {
  std::map<std::string, Donors> all;
  std::size_t origin = 0;
  Random any(0);
  for (const std::vector<Entry>& entries : sets) {
    std::map<std::pair<std::string, std::string>, Donor> of_set;
    for (const Entry& entry : entries) {
      if (entry.attack.empty()) of_set[{entry.modality, entry.subject}].push_back({&entry, origin});
      ++origin;
    }
    const bool crossing = protocol.cross_session &&
                          std::ranges::any_of(of_set | std::views::values, [&](const Donor& donor) {
                            return drawn(donor, true, any).size() > 1;
                          });
    for (const auto& [key, donor] : of_set) {
      Donors& of_trait = all[key.first];
      const auto is_probe = [](const Real& real) { return real.entry->split == "test"; };
      const bool enough = protocol.closed_set ? std::ranges::any_of(donor, is_probe)
                                              : drawn(donor, crossing, any).size() >= fewest;
      if (!enough) continue;
      of_trait.donors.push_back(donor);
      of_trait.cross_session.push_back(crossing);
    }
  }
  return all;
}

void add_entry(const Real& real, std::size_t person, std::string presentation,
               VirtualGroup& group) {
  Entry& entry = group.entries.emplace_back(*real.entry);
  entry.subject = std::format("virtual-{}", person);
  entry.session.clear();
  entry.presentation = std::move(presentation);
  group.origins.push_back(real.origin);
}

void add_closed_person(std::span<const Donor> donors, std::size_t number, VirtualGroup& group) {
  for (const Donor& donor : donors) {
    std::map<std::string, std::size_t> counts;
    for (const Real& real : donor) {
      const std::string& split = real.entry->split;
      add_entry(real, number, split + std::to_string(counts[split]++), group);
    }
  }
}

void add_person(std::span<const Donor> donors, std::size_t number, std::size_t most_samples,
                VirtualGroup& group) {
  const std::size_t count =
      std::min(most_samples, std::ranges::min(donors | std::views::transform(&Donor::size)));
  for (const Donor& donor : donors) {
    for (const auto& [k, real] : std::views::enumerate(donor | std::views::take(count))) {
      add_entry(real, number, std::to_string(k), group);
    }
  }
}

}  // namespace

std::vector<VirtualGroup> glue_people(std::span<const std::vector<Entry>> sets,
                                      const Protocol& protocol) {
  const std::size_t wanted = protocol.virtual_people;
  if (wanted < 2 || wanted > most_virtual_people) {
    fail(ErrorCode::invalid_argument, "there must be from 2 to {} virtual people",
         most_virtual_people);
  }
  const std::size_t references = std::max(protocol.references, 1UZ);
  const auto all = donors_by_trait(sets, protocol, references + 1);
  if (all.size() < 2) fail(ErrorCode::invalid_argument, "virtual people need two traits or more");
  std::size_t size = protocol.closed_set ? wanted : largest_group;
  for (const auto& [trait, of_trait] : all) {
    size = std::min(size, of_trait.donors.size());
    if (size >= 2) continue;
    fail(ErrorCode::invalid_argument, "virtual people need two subjects with {} {} samples each",
         references + 1, trait);
  }

  Random random(protocol.seed);
  std::vector<VirtualGroup> groups;
  for (std::size_t first = 0; first < wanted; first += size) {
    std::vector<std::vector<Donor>> people(std::min(size, wanted - first));
    for (const auto& [donors, cross_session] : all | std::views::values) {
      std::vector<std::size_t> order(std::from_range, std::views::iota(0UZ, donors.size()));
      random.shuffle(order);
      for (const auto [person, k] : std::views::zip(people, order)) {
        person.push_back(drawn(donors[k], cross_session[k], random));
      }
    }
    groups.emplace_back().people = people.size();
    for (std::size_t k = 0; k < people.size(); ++k) {
      if (protocol.closed_set) {
        add_closed_person(people[k], first + k + 1, groups.back());
      } else {
        add_person(people[k], first + k + 1, references + most_probes_a_person, groups.back());
      }
    }
  }
  return groups;
}

}  // namespace ipse

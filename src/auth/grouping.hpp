#pragma once

#include "auth/references.hpp"

namespace ipse {

/// For each template, the number of its group, from 1 and in order of appearance. Two are in one
/// group if a chain of matches links them, each at a false match rate of at most `fmr`. The first
/// `joined` are known to be one group.
std::vector<int> link_templates(const TunedEncoder& tuned, std::span<const Template> templates,
                                double fmr, std::size_t joined = 1);

/// Sets each template's `instance`, if its trait has several.
void number_instances(const TunedEncoder& tuned, std::span<Template> templates);

/// How many fingers or eyes numbered templates are of. 1 for any other trait.
std::size_t count_instances(std::span<const Template> templates);

}  // namespace ipse

#include "prover/kernel/proof.hpp"

#include <algorithm>
#include <array>

namespace hence {
namespace {

// In the order of Rule. Proof files hold these names.
constexpr auto rule_names = std::to_array<std::string_view>(
    {"axiom",       "suppose",    "fix",         "implies-intro", "not-intro",    "reductio",   "forall-intro",
     "and-intro",   "and-elim",   "or-intro",    "or-elim",       "implies-elim", "iff-intro",  "iff-elim",
     "not-elim",    "false-elim", "forall-elim", "exists-intro",  "exists-elim",  "equal-elim", "evaluate",
     "arithmetic",  "closed",     "unfold",      "unfounded",     "knows-elim",   "knows-that", "recall",
     "ordering",    "lasting",    "occurrence",  "completion",    "narrated",     "maintain",   "distinct",
     "persistence", "persist",    "precedes",    "explanation",   "conclude",     "frame",      "retain",
     "lemma",       "branch"});
static_assert(rule_names.size() == index(Rule::branch) + 1);

}  // namespace

std::string_view rule_name(Rule rule) { return rule_names[index(rule)]; }

std::optional<Rule> rule_named(std::string_view name) {
    const auto* const found = std::ranges::find(rule_names, name);
    return found == rule_names.end() ? std::nullopt : std::optional(static_cast<Rule>(found - rule_names.begin()));
}

}  // namespace hence

#include "extract/plan.hpp"

#include <algorithm>
#include <boost/dynamic_bitset.hpp>

namespace hence {
namespace {

// Leaves out each ordering that the others imply. Steps are numbered in an order that the orderings allow.
std::vector<Ordering> reduced(std::vector<Ordering> orderings, std::size_t steps) {
    // By the later step, and for each the nearest earlier one first, which may imply the others.
    std::ranges::sort(
        orderings, [](Ordering a, Ordering b) { return std::pair(a.after, b.before) < std::pair(b.after, a.before); });
    // A step's ancestors are kept only while a later step needs them, so that a long plan takes little memory.
    std::vector<boost::dynamic_bitset<>> ancestors(steps);
    std::vector<std::size_t> uses(steps);
    for (const Ordering ordering : orderings) ++uses[index(ordering.before)];
    std::vector<Ordering> kept;
    for (const Ordering ordering : orderings) {
        boost::dynamic_bitset<>& earlier = ancestors[index(ordering.before)];
        boost::dynamic_bitset<>& later = ancestors[index(ordering.after)];
        later.resize(steps);
        if (!later.test_set(index(ordering.before))) {
            kept.push_back(ordering);
            if (!earlier.empty()) later |= earlier;
        }
        if (--uses[index(ordering.before)] == 0) earlier = boost::dynamic_bitset<>();
    }
    std::ranges::sort(kept, {}, [](Ordering ordering) { return std::pair(ordering.before, ordering.after); });
    return kept;
}

}  // namespace

Plan::Plan(const Theorem& theorem) : Plan(theorem.terms(), theorem.assumptions()) {
    for (const Assumptions& stage : std::span(theorem.stages()).subspan(1)) later_.push_back({terms_, stage});
}

Plan::Plan(std::shared_ptr<const Terms> terms, Assumptions assumed)
    : terms_(std::move(terms)), assumed_(std::move(assumed)) {
    assumed_.orderings = reduced(std::move(assumed_.orderings), steps().size());
}

std::size_t Plan::step_at(Term point) const {
    if (point.is(Op::end)) return steps().size() + 1;
    const bool of_step = point.size() == 1 && point[0].is(Op::occurrence);
    return of_step ? static_cast<std::size_t>(point[0][0].number().to_integer().value_or(0)) : 0;
}

}  // namespace hence

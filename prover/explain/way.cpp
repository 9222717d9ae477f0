#include "prover/explain/way.hpp"

#include "logic/rational.hpp"

namespace hence::explain {
namespace {

void add_change(std::vector<Change>& changes, Change::Kind kind, Term fluent) {
    const auto known = std::ranges::find(changes, fluent, &Change::fluent);
    if (known == changes.end()) return changes.push_back({kind, fluent});
    if (known->kind != kind) known->kind = Change::Kind::any;
}

void add_reads(std::vector<Change>& changes, Change::Kind kind, Term term) {
    for_each_part(term, Op::value, [&](Term value) { add_change(changes, kind, value[1]); });
}

// For a sum that is to grow, or to shrink.
void add_terms(std::vector<Change>& changes, Term sum, bool grows) {
    if (sum.is(Op::add) || sum.is(Op::subtract)) {
        add_terms(changes, sum[0], grows);
        add_terms(changes, sum[1], grows == sum.is(Op::add));
    } else if (sum.is(Op::value) && !sum[1].has(Op::value)) {
        add_change(changes, grows ? Change::Kind::raise : Change::Kind::lower, sum[1]);
    } else {
        add_reads(changes, Change::Kind::any, sum);
    }
}

}  // namespace

std::vector<Change> changes_for(Term condition) {
    std::vector<Change> changes;
    if (condition.is(Op::equal) && condition[0].is(Op::value) && !condition[0][1].has(Op::value) &&
        !condition[1].has(Op::value)) {
        changes.push_back({Change::Kind::set, condition[0][1], condition[1]});
    } else if (is_comparison(condition.op())) {
        const bool left_grows = condition.is(Op::greater) || condition.is(Op::at_least);
        add_terms(changes, condition[0], left_grows);
        add_terms(changes, condition[1], !left_grows);
    } else {
        add_reads(changes, is_naming(condition) ? Change::Kind::reveal : Change::Kind::any, condition);
    }
    return changes;
}

int sign_of_increment(Term fluent, Term value) {
    if ((!value.is(Op::add) && !value.is(Op::subtract)) || !value[0].is(Op::value) || value[0][1] != fluent) return 0;
    return value.is(Op::add) ? 1 : -1;
}

}  // namespace hence::explain

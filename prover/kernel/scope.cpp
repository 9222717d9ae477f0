#include "prover/kernel/scope.hpp"

#include <fmt/core.h>

#include "logic/print.hpp"

namespace hence {
namespace {

bool protects(Rule rule) {
    return rule == Rule::persistence || rule == Rule::occurrence || rule == Rule::completion || rule == Rule::narrated;
}

bool is_term(Term term) { return !term.has(Op::forall) && !term.has(Op::exists); }

// Were a variable allowed to stand for a formula, an atom could be made to clash with the constructor of its name.
bool is_formula(Term formula) {
    if (is_quantifier(formula.op())) return is_formula(formula.body());
    if (is_connective(formula.op())) return std::ranges::all_of(formula.args(), is_formula);
    if (formula.is(Op::knows)) return is_term(formula[0]) && is_term(formula[1]) && is_formula(formula[2]);
    return is_term(formula) && (formula.op() >= Op::equal || (is_constructed(formula) && !formula.is(Op::number)));
}

}  // namespace

void expect(Term found, Op op, const char* shape) {
    if (!found.is(op)) throw Rejected(fmt::format("expected {}, found {}", shape, print_formula(found)));
}

void expect_equal(Term expected, Term found) {
    if (expected != found)
        throw Rejected(fmt::format("expected {}, found {}", print_formula(expected), print_formula(found)));
}

Scope::Scope(Query& asked, Evaluator& shared, const Proof& checked, std::span<const LineId> starts, StageId place)
    : query(asked),
      terms(asked.terms),
      proof(checked),
      stage_starts(starts),
      stage(place),
      evaluator(shared),
      story(asked, evaluator, checked.claim),
      orderings(asked, story.timeline()),
      evidence_(*this) {
    lines_.reserve(index(starts[index(stage) + 1]) - first_);
}

void Scope::begin_line(const Line& line) {
    require(line.formula && std::ranges::all_of(line.terms, [](Term term) { return bool(term); }),
            "a formula is missing");
    require(is_formula(line.formula) && std::ranges::all_of(line.terms, is_term),
            "a term stands for a formula, or a formula for a term");
    query.budget.spend(2 + line.premises.size());
    rests_on_ = {};
    for (const LineId premise : line.premises) {
        require(index(premise) >= first_ && premise < current() && is_open(lines_[index(premise) - first_].subproof),
                "a premise is not in scope");
        require(proof[premise].rule != Rule::distinct || protects(line.rule),
                "distinctness may only protect persistence or keep effects consistent");
        const Support& support = lines_[index(premise) - first_].support;
        rests_on_.supposition = std::min(rests_on_.supposition, support.supposition);
        for (const std::uint32_t event : support.learned) rest_on(event);
    }
}

void Scope::end_line(const Line& line) {
    require_in_scope(line.formula);
    for (const Term term : line.terms) require_in_scope(term);
    const bool is_absurd = line.formula.is(Op::falsity) && !is_hypothetical();
    require(!is_absurd || proof.claim == Proof::Claim::answer, "a plan may not rest on a contradiction in the theory");
    lines_.push_back({std::move(rests_on_), innermost()});
}

void Scope::require_in_scope(Term term) const {
    require(is_ground(term), "a variable is free");
    for_each_part(term, Op::parameter, [&](Term name) {
        const auto found = names_.find(name);
        require(found != names_.end() && is_open(found->second), "a name is used outside its subproof");
    });
}

Evidence& Scope::evidence(const Line& line) {
    evidence_.reset(line.terms);
    for (const LineId premise : line.premises) {
        if (proof[premise].rule == Rule::distinct) {
            evidence_.add_distinct(proof[premise].formula);
        } else {
            evidence_.add(proof[premise].formula);
        }
    }
    require(!evidence_.contradictory() || (line.rule == Rule::evaluate && line.formula.is(Op::falsity)),
            "the premises contradict each other");
    return evidence_;
}

void Scope::open_subproof(bool is_supposition) {
    subproofs_.push_back(static_cast<std::uint32_t>(current()));
    if (is_supposition) rests_on_.supposition = static_cast<std::uint32_t>(depth());
}

void Scope::close_subproof(const Line& line, Rule opener) {
    require(index(line.premises[0]) == innermost() && proof[line.premises[0]].rule == opener,
            "the first premise does not open the innermost subproof");
    if (rests_on_.supposition == depth()) rests_on_.supposition = none;
    subproofs_.pop_back();
}

void Scope::introduce(std::span<const Term> names) {
    for (const Term name : names)
        require(name.is(Op::parameter) && names_.try_emplace(name, innermost()).second, "the name is not new");
}

void Scope::rest_on(std::uint32_t event) {
    auto& learned = rests_on_.learned;
    if (!std::ranges::contains(learned, event)) learned.push_back(event);
}

void Scope::release(std::uint32_t event) {
    auto& learned = rests_on_.learned;
    learned.erase(std::remove(learned.begin(), learned.end(), event), learned.end());
}

bool Scope::order_knowledge_before(Term point) {
    const std::optional<Place> place = story.timeline().find(point);
    if (!place) return false;
    if (std::ranges::any_of(rests_on_.learned, [&](std::uint32_t event) { return event >= place->next_event(); }))
        return false;
    for (const std::uint32_t event : rests_on_.learned) orderings.link(event, place->event);
    return true;
}

}  // namespace hence

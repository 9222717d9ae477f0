// Connectives and quantifiers. The atomic formulas are in atomic.cpp.
#include "prover/guide/open/conditions.hpp"

#include <utility>

namespace hence::guide::open {
namespace {

// Past this many ways, the alternatives of a further part are folded into one literal, and so do not multiply.
constexpr std::size_t many_ways = 64;

Case beyond(const Way& origin, const Way& way) {
    return {way.literals.begin() + static_cast<std::ptrdiff_t>(origin.literals.size()), way.literals.end()};
}

}  // namespace

Conditions::Conditions(Model& model, Reader& reader)
    : model_(model), terms_(model.terms), theory_(model.query.theory), reader_(reader) {
    for (const HornRule& rule : theory_.domain().rules) {
        const Term atom = rule.head.is(Op::negation) ? rule.head[0] : rule.head;
        if (atom.is(Op::symbol)) ruled_.insert(atom.head());
    }
}

Ways Conditions::ways(Term formula, Way start, Standard standard) {
    standard_ = standard;
    Ways found;
    all({formula, true}, std::move(start), found);
    return found;
}

// The planning agent knows whatever it can prove.
void Conditions::flatten(Part part, const Bindings& bindings, Parts& parts) const {
    const auto [formula, positive] = part;
    const auto is_planner = [&](Term agent) { return agent == theory_.planner || bindings[agent] == theory_.planner; };
    if (formula.is(Op::negation)) {
        flatten({formula[0], !positive}, bindings, parts);
    } else if (formula.is(Op::knows) && is_planner(formula[0])) {
        flatten({formula[2], positive}, bindings, parts);
    } else if (formula.is(positive ? Op::conjunction : Op::disjunction) || (formula.is(Op::implies) && !positive)) {
        for (std::size_t i = 0; i < formula.size(); ++i) {
            flatten({formula[i], positive || (formula.is(Op::implies) && i == 0)}, bindings, parts);
        }
    } else {
        parts.push_back(part);
    }
}

// To go through a fluent's values is to start again whenever it gains one, which a table that binds as much avoids.
bool Conditions::is_broad(Term term, const Bindings& bindings) const {
    constexpr std::size_t many_values = 32;
    if (!term.is(Op::value) || standard_ != Standard::provable) return false;
    const VariableId id = model_.find(substitute(terms_, term[1], bindings));
    return id != VariableId::none && !model_[id].vague && model_[id].possible.size() > many_values;
}

Conditions::Urgency Conditions::urgency(Part part, const Bindings& bindings) const {
    const Term formula = part.formula;
    if (is_ground(formula, bindings)) return Urgency::test;
    if (!part.positive) return Urgency::denial;
    const auto is_known = [&](Term term) { return is_ground(term, bindings); };
    if (formula.is(Op::equal)) {
        const auto solves = [&](Term pattern, Term other) {
            return is_known(other) && (pattern.is(Op::variable) || pattern.is(Op::symbol));
        };
        if (!solves(formula[0], formula[1]) && !solves(formula[1], formula[0])) return Urgency::equation;
        // A duration is not a value, so a variable that stands for it should first get one elsewhere.
        if (formula.has(Op::duration)) return Urgency::denial;
        return is_broad(formula[0], bindings) || is_broad(formula[1], bindings) ? Urgency::broad : Urgency::solvable;
    }
    if (formula.is(Op::symbol) && !ruled_.contains(formula.head())) {
        const bool has_key = standard_ == Standard::provable && std::ranges::any_of(formula.args(), is_known);
        return has_key ? Urgency::lookup : Urgency::table;
    }
    return is_connective(formula.op()) ? Urgency::connective : Urgency::other;
}

void Conditions::all(Part whole, Way start, Ways& found) {
    Parts parts;
    flatten(whole, start.bindings, parts);
    Ways front, next;
    front.push_back(std::move(start));
    for (auto part = parts.begin(); part != parts.end() && !front.empty(); ++part) {
        Urgency least = urgency(*part, front[0].bindings);
        for (auto other = part + 1; other != parts.end() && least != Urgency::test; ++other) {
            const Urgency rank = urgency(*other, front[0].bindings);
            if (rank < least) std::rotate(part, other, other + 1);
            least = std::min(least, rank);
        }
        next.clear();
        const Bindings sample = front[0].bindings;
        for (Way& way : front) {
            const std::size_t first = next.size();
            if (front.size() == 1 || !is_ground(part->formula, way.bindings)) {
                one(*part, std::move(way), next);
                continue;
            }
            one(*part, way, next);
            const std::size_t count = next.size() - first;
            if (count > 1 && count * front.size() > many_ways) merge(way, next, first);
        }
        if (next.empty() && standard_ == Standard::provable) {
            obstacle = substitute(terms_, part->positive ? part->formula : terms_.negation(part->formula), sample);
        }
        std::swap(front, next);
    }
    if (found.empty()) return found.swap(front);
    found.insert(found.end(), std::make_move_iterator(front.begin()), std::make_move_iterator(front.end()));
}

void Conditions::merge(const Way& origin, Ways& found, std::size_t first) {
    std::vector<Case> cases[2];
    for (const Way& way : std::span(found).subspan(first)) cases[way.doubtful()].push_back(beyond(origin, way));
    found.resize(first);
    for (const bool doubtful : {false, true}) {
        if (cases[doubtful].empty()) continue;
        found.emplace_back(origin).doubt = doubtful ? Doubt::tangled : Doubt::none;
        found.back().literals.push_back(model_.any_of(cases[doubtful]));
    }
}

void Conditions::one(Part part, Way way, Ways& found) {
    const auto [formula, positive] = part;
    if (is_quantifier(formula.op())) {
        return formula.is(Op::exists) == positive ? some(part, std::move(way), found)
                                                  : every(part, std::move(way), found);
    }
    if (formula.is(Op::iff)) {
        const bool outer = std::exchange(among_alternatives, true);
        for (const bool left : {true, false}) {
            const Term first = left ? formula[0] : terms_.negation(formula[0]);
            const Term second = left == positive ? formula[1] : terms_.negation(formula[1]);
            all({terms_.make(Op::conjunction, {first, second}), true}, way, found);
        }
        among_alternatives = outer;
    } else if (is_connective(formula.op())) {
        way.chosen = way.chosen || !is_ground(formula, way.bindings);
        const bool outer = std::exchange(among_alternatives, true);
        for (std::size_t i = 0; i < formula.size(); ++i) {
            const std::size_t first = found.size();
            all({formula[i], positive != (formula.is(Op::implies) && i == 0)}, way, found);
            // A part that holds in every state makes the others needless.
            if (found.size() == first + 1 && found.back().literals.size() == way.literals.size() &&
                found.back().bindings.size() == way.bindings.size() && !found.back().doubtful() && !way.chosen) {
                break;
            }
        }
        among_alternatives = outer;
    } else {
        reader_.branch(std::move(way), [&](Way& narrowed) { return test(part, narrowed, found); });
    }
}

void Conditions::some(Part part, Way way, Ways& found) {
    const Bindings outside = way.bindings;
    const bool was_chosen = way.chosen || !is_ground(part.formula, outside);
    for (const Term variable : part.formula.bound()) way.bindings.bind(variable, {});
    const std::size_t first = found.size();
    all({part.formula.body(), part.positive}, std::move(way), found);
    for (Way& inside : std::span(found).subspan(first)) {
        for (const Term variable : part.formula.bound()) inside.bindings.bind(variable, outside[variable]);
        inside.chosen = was_chosen;
    }
}

// One that is in doubt need not show that the formula can fail: its parts may contradict each other, or wherever it
// does exist, some alternative may hold. What is in doubt only through a rule is noted where that rule is ground.
void Conditions::note_counterexamples(const Ways& against) {
    for (const Way& way : against) {
        const bool is_tangled = way.doubt == Doubt::tangled;
        if (!way.doubtful() || (is_tangled && way.doubted.empty())) continue;
        if (is_tangled || has_alternative() || standard_ == Standard::possible) model_.doubts.note_interplay();
    }
}

// It is provable where no counterexample is possible, and possible where none is provable.
void Conditions::every(Part part, Way way, Ways& found) {
    reader_.branch(std::move(way), [&](Way& closed) {
        if (const TermList unbound = free_variables(part.formula, closed.bindings); !unbound.empty()) {
            reader_.ask_for(unbound[0]);
            return false;
        }
        const Standard outer = std::exchange(standard_, Standard::possible);
        const bool was_seeking = std::exchange(reader_.seeks_counterexample, true);
        Ways against;
        some({part.formula, !part.positive}, {closed.bindings, closed.literals}, against);
        standard_ = outer;
        reader_.seeks_counterexample = was_seeking;
        note_counterexamples(against);
        for (const bool doubtful : {false, true}) {
            Way kept = closed;
            if (doubtful) kept.doubt = Doubt::tangled;
            const auto is_avoided = [&](const Way& other) {
                return (doubtful && other.doubtful()) || model_.exclude(kept.literals, beyond(closed, other));
            };
            if (std::ranges::all_of(against, is_avoided)) found.push_back(std::move(kept));
            if (outer == Standard::provable || std::ranges::none_of(against, &Way::doubtful)) break;
        }
        return true;
    });
}

}  // namespace hence::guide::open

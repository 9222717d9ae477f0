// The atomic formulas of Conditions.
#include <fmt/core.h>

#include "logic/state_rules.hpp"
#include "prover/guide/open/conditions.hpp"
#include "prover/guide/open/findings.hpp"

namespace hence::guide::open {

namespace {

// Whether anyone can tell if it holds, since it only names things and compares the names.
bool is_self_evident(Term formula) {
    bool evident = !has_unknown(formula) && !has_summary(formula) && !has_quantity(formula);
    for_each_atom(
        formula, [&](Term atom, bool, bool) { evident = evident && (atom.is(Op::equal) || atom.is(Op::standard_id)); });
    return evident;
}

}  // namespace

bool Conditions::test(Part part, Way& way, Ways& found) {
    const Term formula = part.formula;
    if (is_comparison(formula.op())) return comparison(part, way, found);
    switch (formula.op()) {
        case Op::equal: return equation(part, way, found);
        case Op::symbol: return relation(part, way, found);
        case Op::occurs: return occurrence(part, way, found);
        case Op::standard_id: return naming(part, way, found);
        case Op::truth:
        case Op::falsity:
            conclude(formula.is(Op::truth) ? Verdict::yes : Verdict::no, part.positive, way, found);
            break;
        case Op::knows: {
            const Term agent = reader_.value(formula[0], way);
            if (!agent) return false;
            if (agent == theory_.planner || is_self_evident(substitute(terms_, formula[2], way.bindings))) {
                all({formula[2], part.positive}, std::move(way), found);
                break;
            }
            [[fallthrough]];
        }
        default:
            model_.may_miss("the guide does not reason about what other agents know, or about the order of times");
            conclude(Verdict::unknown, part.positive, way, found);
    }
    return true;
}

bool Conditions::passes(Verdict verdict, bool positive, Way& way) {
    if (is_definite(verdict)) return (verdict == Verdict::yes) == positive;
    if (verdict == Verdict::depends) {
        model_.summarised = true;
        if (model_.effort.hopeful && standard_ == Standard::provable) return true;
        if (model_.effort.hopeful) model_.may_miss("a side effect depends on values without end");
    }
    way.doubt = std::max(way.doubt, Doubt::plain);
    return standard_ == Standard::possible;
}

void Conditions::conclude(Verdict verdict, bool positive, Way& way, Ways& found) {
    if (passes(verdict, positive, way)) found.push_back(std::move(way));
}

void Conditions::decide(Op relation, Term left, Term right, bool positive, Way& way, Ways& found) {
    const Verdict verdict = model_.premises.compare(relation, left, right);
    if (verdict == Verdict::unknown) {
        const Term statement = terms_.make(relation, {left, right});
        if (!find_out(statement, positive, way, found)) return;
        note_doubt(statement, positive, way);
    }
    conclude(verdict, positive, way, found);
}

// Adds the way in which a test has settled a statement that the premises leave open. Narrows `way` to the states in
// which none has, and says whether there are any.
bool Conditions::find_out(Term statement, bool positive, Way& way, Ways& found) {
    const std::optional<Literal> finding = found_to_hold(model_, statement, positive);
    if (!finding) return true;
    if (Way settled = way; assume(settled.literals, *finding)) found.push_back(std::move(settled));
    return assume(way.literals, undecided(model_, finding->variable));
}

void Conditions::note_doubt(Term statement, bool positive, Way& way) {
    if (standard_ == Standard::provable) {
        if (has_alternative()) model_.doubts.note_alternative(statement, positive);
        return;
    }
    model_.doubts.note(statement);
    way.doubt = std::max(way.doubt, positive && !is_comparison(statement.op()) ? Doubt::plain : Doubt::denial);
    const auto note = [&](Term part) {
        if (has_summary(part) || way.doubts(part)) way.doubt = Doubt::tangled;
        way.doubted.push_back(part);
    };
    if (statement.is(Op::symbol)) return note(statement);
    for (const auto& [part, factor] : Linear(statement[0], statement[1]).parts) for_each_unknown(part, note);
}

Ways Conditions::agreement(Term first, Term second) {
    standard_ = Standard::provable;
    Ways found;
    if (has_quantity(first) || has_quantity(second)) {
        compare_quantities(Op::equal, first, second, {}, found);
    } else if (model_.premises.equal(first, second) == Verdict::yes) {
        found.emplace_back();
    }
    return found;
}

// About how many values the fluent will have. Of two that are to be equal, only one need have its values gone through.
std::size_t Conditions::breadth(Term fluent) const {
    const VariableId id = model_.find(fluent);
    return (id == VariableId::none ? 1 : model_[id].possible.size()) + (model_.achievers.may_write(fluent) ? 2 : 0);
}

bool Conditions::equation(Part part, Way& way, Ways& found) {
    Term known = part.formula[0], other = part.formula[1];
    const bool are_fluents = known.is(Op::value) && other.is(Op::value) && is_ground(part.formula, way.bindings);
    if (are_fluents) {
        const Term left = reader_.applied(known[1], way), right = left ? reader_.applied(other[1], way) : Term();
        if (!right) return false;
        if (left == right && known[0] == other[0] && !has_summary(left)) {
            conclude(Verdict::yes, part.positive, way, found);
            return true;
        }
        if (breadth(right) < breadth(left)) std::swap(known, other);
    } else if (is_ground(other, way.bindings) && (known.is(Op::value) || !is_ground(known, way.bindings))) {
        std::swap(known, other);
    }
    const Term value = reader_.value(known, way);
    if (!value) return false;
    if (other.is(Op::value) && !has_quantity(value)) {
        const Term fluent = reader_.applied(other[1], way);
        if (!fluent) return false;
        if (reader_.is_present(other[0], fluent) && fluent_has(fluent, value, part.positive, way, found)) return true;
    }
    if (part.positive && !is_ground(other, way.bindings) && (other.is(Op::variable) || other.is(Op::symbol))) {
        const std::optional<Verdict> verdict = unify(other, value, way);
        if (verdict) conclude(*verdict, true, way, found);
        return verdict.has_value();
    }
    const Term second = reader_.value(other, way);
    if (!second) return false;
    if (has_quantity(value) || has_quantity(second)) {
        compare_quantities(part.positive ? Op::equal : Op::less, value, second, way, found);
        if (!part.positive) compare_quantities(Op::less, second, value, way, found);
    } else {
        decide(Op::equal, value, second, part.positive, way, found);
    }
    return true;
}

// Tests a fluent with one literal. False if that will not do, and its values must be gone through.
bool Conditions::fluent_has(Term fluent, Term value, bool positive, Way& way, Ways& found) {
    if (!reader_.has_variable(fluent)) return false;
    const VariableId id = model_.fluent(fluent);
    const Variable& variable = model_[id];
    if (variable.kind == Variable::Kind::derived && is_defined(theory_.domain(), fluent)) {
        if (!value.is(Op::truth) && !value.is(Op::falsity)) return false;
        const Literal surely = model_.truth(id), perhaps = possibly(model_, fluent);
        const bool holds = value.is(Op::truth) == positive;
        derived(holds ? surely : !perhaps, holds ? perhaps : !surely, way, found);
        return true;
    }
    const bool is_derived = variable.kind == Variable::Kind::derived;
    const bool is_plain = positive && standard_ == Standard::provable;
    if (variable.kind != Variable::Kind::fluent && !(is_derived && is_plain)) return false;
    const Literal literal = model_.literal(id, value);
    if (!is_plain || variable.vague || model_.is_vague(value)) {
        const auto is_clear = [&](Atom atom) {
            const Verdict verdict = model_.premises.equal(model_[atom].value, value);
            if (atom == literal.atom) return verdict == Verdict::yes;
            return verdict == Verdict::no || (verdict == Verdict::unknown && is_plain && !model_.effort.branching);
        };
        model_.watch(fluent, Topic::values);
        if (!std::ranges::all_of(variable.possible, is_clear)) return false;
    } else {
        model_.watch(fluent, Topic::vagueness);
    }
    if (!is_derived) reader_.touch(id);
    if (assume(way.literals, positive ? literal : !literal)) found.push_back(std::move(way));
    return true;
}

void Conditions::derived(Literal holds, Literal may_hold, Way& way, Ways& found) const {
    if (standard_ == Standard::possible && status(way.literals, holds) != Verdict::yes) {
        found.emplace_back(way).doubt = Doubt::tangled;
        if (!assume(found.back().literals, may_hold)) found.pop_back();
    }
    if (assume(way.literals, holds)) found.push_back(std::move(way));
}

// Null if the way must be split first.
std::optional<Verdict> Conditions::unify(Term pattern, Term value, Way& way) {
    if (pattern.is(Op::variable) && !way.bindings[pattern]) {
        way.bindings.bind(pattern, value);
        return Verdict::yes;
    }
    if (!pattern.is(Op::symbol) || is_ground(pattern, way.bindings)) {
        const Term own = reader_.listed(reader_.value(pattern, way));
        return own ? std::optional(model_.premises.equal(own, value)) : std::nullopt;
    }
    if (!may_equal(pattern, value)) return Verdict::no;
    if (!value.is(Op::symbol)) {
        const Term part = value == model_.values.anything ? value : model_.values.forgotten;
        for (const Term variable : free_variables(pattern, way.bindings)) way.bindings.bind(variable, part);
        return value == model_.values.anything ? Verdict::depends : Verdict::unknown;
    }
    Verdict whole = Verdict::yes;
    for (std::size_t i = 0; i < pattern.size(); ++i) {
        const std::optional<Verdict> verdict = unify(pattern[i], value[i], way);
        if (!verdict || verdict == Verdict::no) return verdict;
        if (verdict != Verdict::yes && whole != Verdict::unknown) whole = *verdict;
    }
    return whole;
}

bool Conditions::comparison(Part part, Way& way, Ways& found) {
    const auto [relation, lesser, greater] = inequality_of(part.formula, part.positive);
    const Term left = reader_.value(lesser, way), right = left ? reader_.value(greater, way) : Term();
    if (!right) return false;
    if (has_quantity(left) || has_quantity(right)) {
        compare_quantities(relation, left, right, way, found);
    } else {
        decide(relation, left, right, true, way, found);
    }
    return true;
}

void Conditions::compare_quantities(Op relation, Term left, Term right, const Way& way, Ways& found) {
    Way narrowed = way;
    const auto is_plain = [](Term side) {
        return !has_summary(side) && !side.has(Op::fresh) && side.op() > Op::falsity;
    };
    if (!(is_plain(left) || left.is(Op::number)) || !(is_plain(right) || right.is(Op::number))) {
        return model_.list_values(terms_.equal(left, right));
    }
    const Linear difference(left, right);
    const Term sum = difference.term(terms_), zero = terms_.number(0);
    if (!has_quantity(sum)) {
        return decide(relation, sum, zero, true, narrowed, found);
    }
    const Literal literal =
        model_.truth(model_.variable(Variable::Kind::comparison, terms_.make(relation, {sum, zero})));
    if (has_alternative()) {
        if (const Term at_first = model_.at_first(sum); has_unknown(at_first)) {
            model_.doubts.note_alternative(terms_.make(relation, {at_first, zero}), true);
        }
    }
    const bool is_required = standard_ == Standard::provable || status(way.literals, literal) == Verdict::yes;
    for (const auto& [part, factor] : difference.parts) {
        const bool one_way = part.is(Op::parameter) && relation != Op::equal && is_required;
        model_.want(part, !one_way ? both_ways : factor > 0 ? down : up);
    }
    if (assume(narrowed.literals, literal)) found.push_back(std::move(narrowed));
}

bool Conditions::relation(Part part, Way& way, Ways& found) {
    const Term pattern = part.formula;
    const bool is_ruled = ruled_.contains(pattern.head());
    const bool is_complete = theory_.domain().closed_predicates.contains(pattern.head());
    const bool has_table = !is_ruled && (is_complete || standard_ == Standard::provable);
    if (part.positive && has_table && look_up_first(pattern, way, found)) return true;
    if (part.positive && has_table && !is_ground(pattern, way.bindings)) return look_up(pattern, way, found);
    const Term atom = reader_.applied(pattern, way);
    if (!atom) return false;
    const Verdict stated = model_.premises.holds(atom, part.positive == (standard_ == Standard::provable));
    if (stated == Verdict::unknown) {
        if (!find_out(atom, part.positive, way, found)) return true;
        note_doubt(atom, part.positive, way);
    }
    if (!is_ruled || is_definite(stated)) {
        conclude(stated, part.positive, way, found);
    } else if (has_summary(atom)) {
        conclude(Verdict::depends, part.positive, way, found);
    } else {
        const VariableId id = model_.variable(Variable::Kind::derived, concluded(terms_, atom));
        derived(model_.literal(id, terms_.boolean(part.positive)), !model_.literal(id, terms_.boolean(!part.positive)),
                way, found);
    }
    return true;
}

// Reads (road (at me) ?to) as "some ?from has a road to ?to, and I am at it", if that fluent has many values.
bool Conditions::look_up_first(Term pattern, Way& way, Ways& found) {
    const auto broad = std::ranges::find_if(pattern.args(), [&](Term arg) { return is_broad(arg, way.bindings); });
    if (broad == pattern.args().end()) return false;
    const Term row = terms_.variable(fmt::format("column {}", broad - pattern.args().begin()));
    const Term both = terms_.make(Op::conjunction, {replace(terms_, pattern, *broad, row), terms_.equal(*broad, row)});
    some({terms_.make(Op::exists, {row, both}), true}, std::move(way), found);
    return true;
}

// Gives the variables of an atom their values from what is stated.
bool Conditions::look_up(Term pattern, Way& way, Ways& found) {
    for (const Term arg : pattern.args()) {
        if (is_ground(arg, way.bindings) && !reader_.value(arg, way)) return false;
    }
    model_.premises.note_undecided(pattern.head());
    const auto try_row = [&](Term row) {
        reader_.branch(way, [&](Way& narrowed) {
            narrowed.chosen = true;
            const std::optional<Verdict> verdict = unify(pattern, row, narrowed);
            if (verdict) conclude(*verdict, true, narrowed, found);
            return verdict.has_value();
        });
    };
    std::ranges::for_each(rows(pattern, way.bindings), try_row);
    std::ranges::for_each(model_.premises.atoms(), try_row);
    return true;
}

// The stated facts that may match, by the first argument that is known to be an identifier.
std::span<const Term> Conditions::rows(Term pattern, const Bindings& bindings) {
    const std::span<const Term> table = theory_.facts_of(pattern.head());
    for (std::size_t place = 0; place < pattern.size(); ++place) {
        const Term known = substitute(terms_, pattern[place], bindings);
        if (!known.is_identifier()) continue;
        if (indexed_.emplace(pattern.head(), place).second) {
            for (const Term row : table) {
                if (place < row.size()) rows_[{pattern.head(), place, row[place]}].push_back(row);
            }
        }
        const auto found = rows_.find({pattern.head(), place, known});
        return found == rows_.end() ? std::span<const Term>() : found->second;
    }
    return table;
}

// A goal may ask for an action to be done.
bool Conditions::occurrence(Part part, Way& way, Ways& found) {
    const Term agent = reader_.value(part.formula[0], way);
    const Term action = agent ? reader_.applied(part.formula[2], way) : Term();
    if (!action) return false;
    if (!part.positive || !theory_.narrative().empty()) model_.may_miss("the guide only adds occurrences");
    if (!part.positive || !theory_.domain().action_named(action.head())) return true;
    const Term occurs = terms_.make(Op::occurs, {agent, model_.achievers.interval(), action});
    if (assume(way.literals, model_.flag(occurs))) found.push_back(std::move(way));
    return true;
}

// That the agent cannot name a value is never provable.
bool Conditions::naming(Part part, Way& way, Ways& found) {
    const Term value = reader_.listed(reader_.value(part.formula[0], way));
    if (!value) return false;
    if (value.is_identifier()) {
        conclude(Verdict::yes, part.positive, way, found);
        return true;
    }
    const std::size_t before = way.literals.size();
    Way named = way;
    const bool can_name = identify(value, named, standard_);
    if (!can_name || named.literals.size() > before) conclude(Verdict::unknown, part.positive, way, found);
    if (can_name && part.positive) found.push_back(std::move(named));
    return true;
}

// Nothing can be found out about a thing that the theory does not mention.
bool Conditions::identify(Term value, Way& way, Standard standard) {
    standard_ = standard;
    bool can_name = true;
    for_each_unknown(value, [&](Term unknown) {
        if (has_summary(unknown)) {
            const bool is_granted = model_.effort.hopeful && reader_.action && reader_.is_named(unknown);
            can_name = can_name && (is_granted || passes(Verdict::depends, true, way));
        } else {
            can_name =
                can_name && !contains(unknown, model_.values.spare) && assume(way.literals, model_.learned(unknown));
        }
    });
    return can_name;
}

}  // namespace hence::guide::open

#include "prover/guide/contingent/model.hpp"

#include <fmt/core.h>

#include <ranges>

#include <boost/container_hash/hash.hpp>

#include "logic/state_rules.hpp"
#include "prover/guide/contingent/atoms.hpp"
#include "prover/guide/contingent/ordering.hpp"
#include "prover/kernel/story.hpp"

namespace hence::guide::contingent {
namespace {

// Operations on diagrams recurse as deep as there are variables in one.
constexpr std::size_t max_uncertain = 5000;

}  // namespace

std::size_t hash_value(const Belief& belief) {
    std::size_t hash = boost::hash<Assignment>()(belief.certain);
    boost::hash_combine(hash, index(belief.worlds));
    return hash;
}

Model::Model(const Sketch& sketch, Query& asked) : query(asked), diagrams(asked.budget), gap(sketch.gap) {
    lay_out(sketch);
    add_initial(sketch);
    const Diagram invariant = compile(sketch.invariant);
    for (const ActionSketch& action : sketch.actions) add_move(action, invariant);
    for (const Term goal : sketch.goals) goals.push_back(compile(goal));
    for (const Term listed : sketch.exact) {
        if (!knows(initial, compile(listed))) gap = "a value may be one that the theory does not name";
    }
}

void Model::lay_out(const Sketch& sketch) {
    const AtomOrder order = order_atoms(sketch, query);
    if (sketch.atoms.size() - order.certain.size() > max_uncertain)
        throw LimitReached(fmt::format("more than {} facts are uncertain", max_uncertain));
    const auto add = [&](Term atom) {
        const auto variable = size();
        compiled_.emplace(atom, diagrams.of({variable, true}));
        if (is_valued(atom)) variables_of_[fluent_of(atom)].push_back(variable);
        atoms.push_back(atom);
    };
    std::ranges::for_each(order.certain, add);
    first_chance = size();
    for (const Term chance : sketch.chances) {
        add(chance);
        atoms.back() = {};
        chances_ = diagrams.both(chances_, compile(chance));
    }
    first_uncertain = size();
    for (std::uint32_t cluster = 0; cluster < order.clusters.size(); ++cluster) {
        clusters.resize(atoms.size());
        for (const Term atom : order.clusters[cluster]) {
            add(atom);
            atoms.emplace_back();
        }
        clusters.resize(atoms.size(), cluster);
    }
}

bool Model::may_change(Term atom) const { return is_valued(atom) && query.theory.domain().may_write(fluent_of(atom)); }

// From the bottom of the order up, so that each part meets only what is above the diagram so far, or near its top.
Diagram Model::conjoin(std::vector<Diagram> parts) {
    std::ranges::stable_sort(parts, std::greater(), [&](Diagram part) { return diagrams[part].variable; });
    Diagram whole = Diagram::always;
    for (auto part = parts.begin(); part != parts.end();) {
        Diagram level = Diagram::always;
        for (const Variable top = diagrams[*part].variable; part != parts.end() && diagrams[*part].variable == top;
             ++part)
            level = diagrams.both(level, *part);
        whole = diagrams.both(whole, level);
    }
    return whole;
}

Diagram Model::compile(Term formula) {
    if (formula.is(Op::truth) || formula.is(Op::falsity))
        return formula.is(Op::truth) ? Diagram::always : Diagram::never;
    if (const auto found = compiled_.find(formula); found != compiled_.end()) return found->second;
    if (formula.is(Op::negation)) return diagrams.negation(compile(formula[0]));
    const bool all = formula.is(Op::conjunction);
    if (!all && !formula.is(Op::disjunction)) {
        const Diagram left = compile(formula[0]), right = compile(formula[1]);
        return diagrams.choose(left, right, formula.is(Op::iff) ? diagrams.negation(right) : Diagram::always);
    }
    Diagram whole = all ? Diagram::always : Diagram::never;
    for (std::size_t i = formula.size(); i-- > 0;)
        whole = all ? diagrams.both(compile(formula[i]), whole) : diagrams.either(compile(formula[i]), whole);
    return whole;
}

void Model::add_initial(const Sketch& sketch) {
    initial.certain.resize(first_chance);
    std::vector<Diagram> always, at_first;
    for (const auto& [fluent, variables] : variables_of_) {
        const Term value = query.theory.initial_value(fluent);
        Diagram none = Diagram::always, at_most_one = Diagram::always;
        for (const auto& variable : variables | std::views::reverse) {
            const bool holds = atoms[variable][1] == value;
            if (variable < first_chance) {
                initial.certain[variable] = holds;
                continue;
            }
            if (value) at_first.push_back(diagrams.of({variable, holds}));
            at_most_one = diagrams.choose(diagrams.of({variable, true}), none, at_most_one);
            none = diagrams.both(diagrams.of({variable, false}), none);
        }
        always.push_back(at_most_one);
    }
    for (const Term formula : sketch.initial) {
        bool changes = false;
        for_each_atom(formula, [&](Term atom, bool, bool) { changes = changes || may_change(atom); });
        (changes ? at_first : always).push_back(settle(compile(formula), initial));
    }
    lasting = conjoin(always);
    at_first.append_range(always);
    initial.worlds = conjoin(std::move(at_first));
}

void Model::add_move(const ActionSketch& action, Diagram invariant) {
    Move move{action.action, compile(action.precondition), action.cost};
    Diagram clash = Diagram::never;
    SmallVector<Diagram, 8> conditions;
    for (const auto& [stated, fluent, value] : action.settings) {
        const Diagram condition = compile(stated);
        for (std::size_t i = 0; i < conditions.size(); ++i) {
            const Setting& other = action.settings[i];
            if (other.fluent != fluent || other.value == value) continue;
            const Diagram together = diagrams.both(condition, conditions[i]);
            clash = diagrams.either(clash, together);
            if (together != Diagram::never && may_equal(other.value, value))
                gap = "two effects on one fluent may agree";
        }
        conditions.push_back(condition);
        for (const Variable variable : variables_of_[fluent]) {
            const Term wanted = atoms[variable][1];
            const Diagram result = compile(value.is_identifier() ? query.terms.boolean(value == wanted)
                                                                 : query.terms.equal(value, wanted));
            Diagram& next = move.next.try_emplace(variable, diagrams.of({variable, true})).first->second;
            next = diagrams.choose(condition, result, next);
        }
    }
    boost::unordered::erase_if(move.next,
                               [&](const auto& entry) { return entry.second == diagrams.of({entry.first, true}); });
    for (const auto& [variable, next] : move.next)
        move.by_chance = move.by_chance || diagrams.forget(next, chances_) != next;
    for (const Sight& sight : action.sights) {
        const Diagram test = compile(sight.test);
        if (!Diagrams::is_constant(test)) move.looks.push_back({compile(sight.condition), test, sight.stated});
    }
    move.precondition = diagrams.without(move.precondition, clash);
    const Diagram kept = diagrams.compose(invariant, move.next);
    move.precondition = regress(kept == invariant ? Diagram::always : invariant, move);
    if (move.precondition != Diagram::never && !(move.next.empty() && move.looks.empty()))
        moves.push_back(std::move(move));
}

Belief Model::progress(const Belief& belief, const Move& move) {
    Belief after = belief;
    Diagram changed = move.by_chance ? chances_ : Diagram::always, constants = Diagram::always;
    Map<Variable, Diagram> copies;
    for (const auto& [variable, general] : move.next) {
        const Diagram next = settle(general, belief);
        if (variable < first_chance) {
            after.certain[variable] = next == Diagram::always;
            continue;
        }
        const Diagram itself = diagrams.of({variable, true});
        if (next == itself) continue;
        changed = diagrams.both(changed, itself);
        if (Diagrams::is_constant(next)) {
            constants = diagrams.both(constants, diagrams.of({variable, next == Diagram::always}));
            continue;
        }
        copies.emplace(variable + 1, itself);
        const Diagram holds = diagrams.both(after.worlds, next);
        after.worlds = diagrams.choose(diagrams.of({variable + 1, true}), holds, diagrams.without(after.worlds, next));
    }
    after.worlds = diagrams.forget(after.worlds, changed);
    if (!copies.empty()) after.worlds = diagrams.compose(after.worlds, copies);
    after.worlds = diagrams.both(after.worlds, constants);
    return after;
}

SmallVector<Result, 2> Model::results(const Belief& belief, const Move& move) {
    SmallVector<Result, 2> found{{progress(belief, move)}};
    for (Variable place = 0; place < move.looks.size(); ++place) {
        if (!knows(belief, move.looks[place].condition)) continue;
        const Diagram test = settle(move.looks[place].test, found[0].belief);
        for (std::size_t i = found.size(); i-- > 0;) {
            const Diagram worlds = found[i].belief.worlds, holds = diagrams.both(worlds, test);
            if (holds == worlds || holds == Diagram::never) continue;
            Result denied{{found[i].belief.certain, diagrams.without(worlds, test)}, found[i].seen};
            denied.seen.push_back({place, false});
            found[i].belief.worlds = holds;
            found[i].seen.push_back({place, true});
            found.insert(found.begin() + static_cast<std::ptrdiff_t>(i) + 1, std::move(denied));
        }
    }
    return found;
}

Diagram Model::regress(Diagram after, const Move& move) {
    const Diagram before =
        diagrams.both(move.precondition, move.next.empty() ? after : diagrams.compose(after, move.next));
    if (chances_ == Diagram::always) return before;
    return diagrams.negation(diagrams.forget(diagrams.negation(before), chances_));
}

void Model::progress(Assignment& world, const Move& move) const {
    const Assignment before = world;
    for (const auto& [variable, next] : move.next)
        world[variable] = diagrams.follow(next, before, size()) == Diagram::always;
}

Term Model::action(MoveId id) const {
    Term action = (*this)[id].action;
    for_each_part(action, Op::open,
                  [&](Term open) { action = replace(query.terms, action, open, query.terms.variable(open.name())); });
    return action;
}

Term Model::formula(Literal literal) const {
    Terms& terms = query.terms;
    Term atom = atoms[literal.variable];
    if (may_change(atom)) atom = terms.equal(terms.value(stage_origin(terms), fluent_of(atom)), atom[1]);
    return literal.positive ? atom : terms.negation(atom);
}

}  // namespace hence::guide::contingent

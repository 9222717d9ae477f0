// From an action's changes to axioms in which no two assignments can disagree.
#include <fmt/format.h>

#include "logic/pddl/schema.hpp"

namespace hence::pddl {
namespace {

// Each increment that may or may not fall on the same fluent as another doubles the cases to tell apart.
constexpr std::size_t max_doubtful_increments = 8;
constexpr std::size_t max_summed_increments = 1000;
constexpr std::size_t max_choice_cases = 256;

class EffectWriter {
public:
    explicit EffectWriter(Schema& schema)
        : schema_(schema),
          scope_(schema.scope),
          terms_(scope_.terms),
          precondition_(conjuncts(schema.requirements.front().condition)) {}

    std::vector<Axiom> run() {
        for (Choice& choice : schema_.choices) absorb_rivals(choice);
        Map<Term, std::vector<const Change*>> adds;
        std::vector<Change> increments;
        for (const Change& change : schema_.changes) {
            if (change.value.is(Op::truth)) adds[change.fluent.head()].push_back(&change);
        }
        for (const Change& change : schema_.changes) {
            if (change.is_increment()) {
                add_instances(change, increments);
            } else if (change.value.is(Op::falsity)) {
                write_delete(change, adds[change.fluent.head()]);
            } else {
                write(change.context, assignment(change.context, change.fluent, change.value));
            }
        }
        for (std::size_t i = 0; i < increments.size(); ++i) write_sums(increments, i);
        for (const Choice& choice : schema_.choices) write_choice(choice);
        for (const Axiom& observation : schema_.observations) write({.where = observation.where}, observation.formula);

        std::vector<Axiom> axioms;
        axioms.reserve(groups_.size());
        for (const Group& group : groups_) {
            axioms.push_back({terms_.implies(group.antecedent, all_of(terms_, group.effects)), group.where});
        }
        return axioms;
    }

private:
    struct Group {
        Term antecedent;
        TermList effects;
        Position where;
    };

    Term assignment(const Context& context, Term fluent, Term value) {
        return terms_.equal(terms_.value(schema_.after(context.phase), fluent), value);
    }

    // Effects under the same conditions share an axiom.
    void write(const Context& context, Term effect) {
        TermList parts = context.conditions;
        parts.push_back(schema_.occurs);
        const Term antecedent = all_of(terms_, parts);
        const auto [entry, added] = group_index_.try_emplace({antecedent, index(context.phase)}, groups_.size());
        if (added) groups_.push_back({antecedent, {}, context.where});
        if (written_.emplace(entry->second, effect).second) groups_[entry->second].effects.push_back(effect);
    }

    Term opposite(Term formula) { return formula.is(Op::negation) ? formula[0] : terms_.negation(formula); }

    bool given(const Context& context, Term formula) const {
        return std::ranges::contains(context.conditions, formula) || std::ranges::contains(precondition_, formula);
    }

    // What else must hold, within `context`, for the two to be one fluent. Null if they cannot be.
    std::optional<TermList> coincidence(const Context& context, Term a, Term b) {
        if (a.head() != b.head()) return {};
        TermList equations;
        for (std::size_t i = 0; i < a.size(); ++i) {
            if (a[i] == b[i]) continue;
            if (!scope_.may_be_same(a[i], b[i])) return {};
            const Term equation = terms_.equal(a[i], b[i]);
            if (given(context, opposite(equation)) || given(context, opposite(terms_.equal(b[i], a[i])))) return {};
            equations.push_back(equation);
        }
        return equations;
    }

    // The condition under which `other` falls on `fluent` as well, given `context`: perhaps `true` or `false`.
    Term meeting(const Context& context, Term fluent, const Change& other) {
        const Term never = terms_.boolean(false);
        if (other.context.phase != context.phase || other.fluent.head() != fluent.head()) return never;
        // A variable of `other` takes the argument that it faces. The rest are renamed, as both may share a `forall`.
        Bindings bindings;
        TermList remaining;
        for (const Term variable : other.context.variables) {
            const auto place = std::ranges::find(other.fluent.args(), variable);
            if (place == other.fluent.args().end()) {
                remaining.push_back(scope_.new_variable(variable.name(), scope_.type_of(variable)));
                bindings.bind(variable, remaining.back());
                continue;
            }
            const Term faced = fluent[place - other.fluent.args().begin()];
            if (!scope_.may_be_same(variable, faced)) return never;
            bindings.bind(variable, faced);
        }
        std::optional<TermList> parts = coincidence(context, fluent, substitute(terms_, other.fluent, bindings));
        if (!parts) return never;
        for (const Term stated : other.context.conditions) {
            const Term condition = substitute(terms_, stated, bindings);
            if (given(context, opposite(condition))) return never;
            if (!given(context, condition)) parts->push_back(condition);
        }
        return terms_.quantified(Op::exists, remaining, all_of(terms_, *parts));
    }

    void write_delete(const Change& change, std::span<const Change* const> adds) {
        Context context = change.context;
        for (const Change* add : adds) {
            const Term overruled = meeting(context, change.fluent, *add);
            if (overruled.is(Op::truth)) return;
            if (!overruled.is(Op::falsity)) context.conditions.push_back(opposite(overruled));
        }
        write(context, assignment(context, change.fluent, change.value));
    }

    // A quantified increment that may meet another, or itself, is taken one object at a time.
    void add_instances(const Change& change, std::vector<Change>& increments) {
        const TermList& variables = change.context.variables;
        const auto meets = [&](const Change& other) {
            if (&other != &change) {
                return other.is_increment() && !meeting(change.context, change.fluent, other).is(Op::falsity);
            }
            return !std::ranges::all_of(variables,
                                        [&](Term v) { return std::ranges::contains(change.fluent.args(), v); });
        };
        if (variables.empty() || std::ranges::none_of(schema_.changes, meets)) {
            increments.push_back(change);
        } else {
            expand(change, increments);
        }
    }

    void expand(const Change& change, std::vector<Change>& increments) {
        if (increments.size() > max_summed_increments) {
            refuse(change.context.where, fmt::format("sums of over {} increments", max_summed_increments));
        }
        if (change.context.variables.empty()) return increments.push_back(change);
        const Term variable = change.context.variables.back();
        const Term type = scope_.type_of(variable);
        for (const Term object : scope_.signature.members(type)) {
            Change instance = change;
            instance.context.variables.pop_back();
            TermList& conditions = instance.context.conditions;
            conditions.erase(std::ranges::find(conditions, terms_.apply(type, {variable})));
            for (Term& condition : conditions) condition = replace(terms_, condition, variable, object);
            instance.fluent = replace(terms_, change.fluent, variable, object);
            instance.value = replace(terms_, change.value, variable, object);
            expand(instance, increments);
        }
    }

    // Of the increments that fall on one fluent, the first assigns their sum. There is a case for each set of later
    // ones.
    void write_sums(std::span<const Change> increments, std::size_t first) {
        const Change& change = increments[first];
        Context context = change.context;
        const auto joined = [&](Term amount, const Change& other) {
            return terms_.make(other.op == change.op ? Op::add : Op::subtract, {amount, other.value});
        };
        const Term before = terms_.value(schema_.before(context.phase), change.fluent);
        Term sum = change.value;
        std::vector<std::pair<Term, const Change*>> doubtful;
        for (std::size_t i = 0; i < increments.size(); ++i) {
            const Term meets = i == first ? terms_.boolean(false) : meeting(context, change.fluent, increments[i]);
            if (meets.is(Op::falsity)) continue;
            if (i < first && meets.is(Op::truth)) return;
            if (i < first) {
                context.conditions.push_back(opposite(meets));
            } else if (meets.is(Op::truth)) {
                sum = joined(sum, increments[i]);
            } else {
                doubtful.emplace_back(meets, &increments[i]);
            }
        }
        if (doubtful.size() > max_doubtful_increments) {
            refuse(context.where, fmt::format("actions with over {} conditional increments of one function",
                                              max_doubtful_increments + 1));
        }
        for (std::size_t chosen = 0; chosen < std::size_t{1} << doubtful.size(); ++chosen) {
            Context within = context;
            Term total = sum;
            for (std::size_t i = 0; i < doubtful.size(); ++i) {
                const auto [meets, other] = doubtful[i];
                const bool met = (chosen >> i & 1) != 0;
                within.conditions.push_back(met ? meets : opposite(meets));
                if (met) total = joined(total, *other);
            }
            write(within, assignment(within, change.fluent, terms_.make(change.op, {before, total})));
        }
    }

    static TermList touched(const Choice& choice) {
        TermList atoms;
        for (const Choice::Outcome& outcome : choice.outcomes) {
            for (const auto& literal : outcome) {
                if (!std::ranges::contains(atoms, literal.first)) atoms.push_back(literal.first);
            }
        }
        return atoms;
    }

    // An outcome assigns every atom that any outcome touches, so a sure effect on such an atom must join them all.
    void absorb_rivals(Choice& choice) {
        const auto is_rival = [&](const Change& change) {
            return std::ranges::any_of(
                touched(choice), [&](Term atom) { return !meeting(choice.context, atom, change).is(Op::falsity); });
        };
        std::vector<Change>& changes = schema_.changes;
        for (auto rival = changes.begin(); (rival = std::ranges::find_if(changes, is_rival)) != changes.end();) {
            if (rival->context.conditions != choice.context.conditions) {
                refuse(rival->context.where, "effects that may meet a 'oneof' under other conditions");
            }
            for (Choice::Outcome& outcome : choice.outcomes)
                outcome.emplace_back(rival->fluent, rival->value.is(Op::truth));
            changes.erase(rival);
        }
        for (const Choice& other : std::span(schema_.choices.data(), &choice)) {
            for (const Term atom : touched(other)) {
                if (is_rival({other.context, atom})) refuse(choice.context.where, "two 'oneof' effects on one atom");
            }
        }
    }

    // Splits into cases until any two of the atoms are either the same term or certain to differ.
    void write_choice(const Choice& choice) {
        const TermList atoms = touched(choice);
        for (const Term a : atoms) {
            for (const Term b : atoms) {
                const std::optional<TermList> equations = coincidence(choice.context, a, b);
                if (equations && !equations->empty()) return split_choice(choice, equations->front());
            }
        }
        if (atoms.empty()) return;
        TermList outcomes;
        for (const Choice::Outcome& outcome : choice.outcomes) {
            TermList assignments;
            for (const Term atom : atoms) {
                Term value = terms_.value(schema_.before(choice.context.phase), atom);
                for (const auto& [set, holds] : outcome) {
                    if (set == atom && !value.is(Op::truth)) value = terms_.boolean(holds);
                }
                assignments.push_back(assignment(choice.context, atom, value));
            }
            outcomes.push_back(all_of(terms_, assignments));
        }
        write(choice.context, terms_.disjunction(outcomes));
    }

    void split_choice(const Choice& choice, Term equation) {
        if (++choice_cases_ > max_choice_cases) {
            refuse(choice.context.where, "'oneof' effects on so many atoms that may be the same");
        }
        Choice apart = choice;
        apart.context.conditions.push_back(opposite(equation));
        write_choice(apart);

        Choice same = choice;
        same.context.conditions.push_back(equation);
        const std::size_t side = equation[0].is(Op::variable) ? 0 : 1;
        for (Choice::Outcome& outcome : same.outcomes) {
            for (auto& literal : outcome)
                literal.first = replace(terms_, literal.first, equation[side], equation[1 - side]);
        }
        write_choice(same);
    }

    Schema& schema_;
    Scope& scope_;
    Terms& terms_;
    TermList precondition_;
    std::vector<Group> groups_;
    Map<std::pair<Term, std::size_t>, std::size_t> group_index_;
    Set<std::pair<std::size_t, Term>> written_;
    std::size_t choice_cases_ = 0;
};

}  // namespace

std::vector<Axiom> effect_axioms(Schema& schema) { return EffectWriter(schema).run(); }

}  // namespace hence::pddl

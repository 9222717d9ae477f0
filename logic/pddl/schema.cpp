#include "logic/pddl/schema.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <array>

namespace hence::pddl {
namespace {

// The phase of (at start X), (over all X) or (at end X). A predicate called `at` has no list among its arguments.
std::optional<Phase> phase_of(const SExpr& form) {
    if (form.size() != 3 || !form[2].is_list()) return {};
    if (form[0].is("at") && form[1].is("start")) return Phase::start;
    if (form[0].is("at") && form[1].is("end")) return Phase::finish;
    if (form[0].is("over") && form[1].is("all")) return Phase::throughout;
    return {};
}

using Phased = std::array<TermList, 3>;  // conditions for each phase

class SchemaReader {
public:
    explicit SchemaReader(Schema& schema) : schema_(schema), scope_(schema.scope), terms_(scope_.terms) {}

    void read_requirements(const ActionForm& form, const TermList& guards) {
        Phased conditions;
        if (form.condition != nullptr && form.durative) {
            conditions = timed_condition(*form.condition);
        } else if (form.condition != nullptr) {
            conditions[index(Phase::start)].push_back(scope_.condition(*form.condition, time_of(Phase::start)));
        }
        if (form.durative) {
            duration(*form.duration, conditions);
            if (std::ranges::none_of(conditions[index(Phase::start)], [](Term c) { return c.has(Op::duration); })) {
                conditions[index(Phase::start)].push_back(
                    terms_.make(Op::greater, {scope_.duration, terms_.number(0)}));
            }
        }
        conditions[index(Phase::start)].insert(conditions[index(Phase::start)].end(), guards.begin(), guards.end());
        const Position where = form.condition != nullptr ? form.condition->where : schema_.where;
        for (const Phase phase : {Phase::start, Phase::throughout, Phase::finish}) {
            const Term condition = all_of(terms_, conditions[index(phase)]);
            if (phase != Phase::start && condition.is(Op::truth)) continue;
            schema_.requirements.push_back({schema_.occurs, phase, condition, where});
        }
    }

    // In a durative action, until `at start` or `at end` has been passed, conditions wait in `timed`.
    void effect(const SExpr& form, Context context, const std::optional<Phased>& timed) {
        if (form.list("an effect").size() == 0) return;
        context.where = form.where;
        if (form.starts_with("and")) {
            for (const SExpr& part : form.from(1)) effect(part, context, timed);
        } else if (form.starts_with("forall")) {
            const Binder binder =
                scope_.bind(form.list_of(3, "(forall (VARIABLES) EFFECT)")[1].list("variables").items);
            context.variables.append_range(binder.variables);
            context.conditions.append_range(binder.guards);
            effect(form[2], std::move(context), timed);
            scope_.unbind(binder);
        } else if (form.starts_with("when") && timed) {
            Phased conditions = timed_condition(form.list_of(3, "(when CONDITION EFFECT)")[1]);
            for (std::size_t i = 0; i < conditions.size(); ++i) conditions[i].push_back(all_of(terms_, (*timed)[i]));
            effect(form[2], std::move(context), conditions);
        } else if (form.starts_with("when")) {
            require(context, scope_.condition(form.list_of(3, "(when CONDITION EFFECT)")[1], time_of(context.phase)));
            effect(form[2], std::move(context), timed);
        } else if (timed) {
            timed_effect(form, std::move(context), *timed);
        } else {
            simple_effect(form, std::move(context));
        }
    }

    void observe(const SExpr& form) {
        if (form.starts_with("and")) {
            for (const SExpr& part : form.from(1)) observe(part);
            return;
        }
        const Term time = schema_.after(Phase::finish);
        const auto knows = [&](Term known) { return terms_.make(Op::knows, {schema_.occurs[0], time, known}); };
        const Term fact = scope_.condition(form, time);
        schema_.observations.push_back(
            {terms_.make(Op::disjunction, {knows(fact), knows(terms_.negation(fact))}), form.where});
    }

private:
    Term time_of(Phase phase) const {
        return phase == Phase::throughout ? schema_.after(Phase::start) : schema_.before(phase);
    }

    // Ahead of the types, which are the least selective.
    static void require(Context& context, Term condition) {
        const TermList parts = conjuncts(condition);
        context.conditions.insert(context.conditions.begin(), parts.begin(), parts.end());
    }

    Phased timed_condition(const SExpr& form) {
        Phased result;
        if (const auto phase = phase_of(form)) {
            result[index(*phase)].push_back(scope_.condition(form[2], time_of(*phase)));
        } else if (form.starts_with("and")) {
            for (const SExpr& part : form.from(1)) {
                const Phased found = timed_condition(part);
                for (std::size_t i = 0; i < found.size(); ++i) result[i].push_back(all_of(terms_, found[i]));
            }
        } else if (form.starts_with("forall") && form.size() == 3) {
            const Binder binder = scope_.bind(form[1].list("a list of variables").items);
            const Phased found = timed_condition(form[2]);
            scope_.unbind(binder);
            for (std::size_t i = 0; i < found.size(); ++i) {
                result[i].push_back(universal(terms_, binder, all_of(terms_, found[i])));
            }
        } else if (form.starts_with("preference")) {
            refuse(form.where, "preferences");
        } else if (!form.is_list() || form.size() > 0) {
            form.reject("(at start ...), (over all ...) or (at end ...)");
        }
        return result;
    }

    void duration(const SExpr& form, Phased& conditions) {
        if (form.starts_with("and")) {
            for (const SExpr& part : form.from(1)) duration(part, conditions);
        } else if (form.list("a constraint such as (= ?duration 5)").size() > 0) {
            const Phase phase = phase_of(form).value_or(Phase::start);
            const Term bound = scope_.condition(phase_of(form) ? form[2] : form, time_of(phase));
            if (!bound.has(Op::duration)) form.reject("a constraint such as (= ?duration 5)");
            conditions[index(phase)].push_back(bound);
        }
    }

    void timed_effect(const SExpr& form, Context context, const Phased& conditions) {
        const auto phase = phase_of(form);
        if (form.starts_with("increase") || form.starts_with("decrease")) refuse(form.where, "continuous effects");
        if (!phase || phase == Phase::throughout) form.reject("(at start ...) or (at end ...)");
        context.phase = *phase;
        for (std::size_t i = 0; i < conditions.size(); ++i) {
            const Term condition = all_of(terms_, conditions[i]);
            if (i != index(*phase) && i != index(Phase::start) && condition.has(Op::value)) {
                refuse(form.where, "conditional effects that test 'over all', or a later time than their own,");
            }
            require(context, condition);
        }
        effect(form[2], std::move(context), std::nullopt);
    }

    void simple_effect(const SExpr& form, Context context) {
        const bool nested = form.items.back().is_list();
        if (nested && form.starts_with("probabilistic")) refuse(form.where, "probabilistic effects");
        if (nested && form.starts_with("or")) form.reject("an effect; one with several outcomes is (oneof ...)");
        if (nested && form.starts_with("oneof")) {
            schema_.choices.push_back({std::move(context), outcomes(form)});
        } else if (const auto op = numeric_operator(form)) {
            Change change{std::move(context), scope_.function(form[1]), {}, *op};
            const Term time = time_of(change.context.phase);
            change.value = scope_.quantity(form[2], time);
            if (op == Op::multiply || op == Op::divide) {
                change.value = terms_.make(*op, {scope_.quantity(form[1], time), change.value});
                change.op = Op::equal;
            }
            schema_.changes.push_back(std::move(change));
        } else {
            const auto [atom, holds] = literal(form);
            schema_.changes.push_back({std::move(context), atom, terms_.boolean(holds)});
        }
    }

    std::optional<Op> numeric_operator(const SExpr& form) const {
        // A domain may have a predicate called `assign`.
        if (form.size() != 3 ||
            (!form[1].is_list() && !form[1].is("total-cost") && !scope_.signature.is_function(form[1]))) {
            return {};
        }
        if (form.starts_with("assign")) return Op::equal;
        if (form.starts_with("increase")) return Op::add;
        if (form.starts_with("decrease")) return Op::subtract;
        if (form.starts_with("scale-up")) return Op::multiply;
        if (form.starts_with("scale-down")) return Op::divide;
        return {};
    }

    std::pair<Term, bool> literal(const SExpr& form) {
        if (!form.starts_with("not")) return {scope_.primitive_atom(form), true};
        return {scope_.primitive_atom(form.list_of(2, "(not ATOM)")[1]), false};
    }

    std::vector<Choice::Outcome> outcomes(const SExpr& form) {
        if (form.starts_with("when") || form.starts_with("forall") || numeric_operator(form)) {
            refuse(form.where, "conditional, quantified and numeric effects inside 'oneof'");
        }
        if (form.is_list() && form.size() == 0) return {{}};
        const bool either = form.starts_with("oneof");
        if (!either && !form.starts_with("and")) return {{literal(form)}};
        std::vector<Choice::Outcome> result(either ? 0 : 1);
        for (const SExpr& part : form.from(1)) {
            std::vector<Choice::Outcome> next = either ? result : std::vector<Choice::Outcome>();
            for (const Choice::Outcome& added : outcomes(part)) {
                if (either) next.push_back(added);
                for (std::size_t i = 0; !either && i < result.size(); ++i) {
                    next.push_back(result[i]);
                    next.back().append_range(added);
                }
                if (next.size() > Choice::max_outcomes) {
                    refuse(form.where, fmt::format("effects with over {} outcomes", Choice::max_outcomes));
                }
            }
            result = std::move(next);
        }
        if (result.empty()) form.reject("at least one outcome");
        return result;
    }

    Schema& schema_;
    Scope& scope_;
    Terms& terms_;
};

}  // namespace

ActionForm::ActionForm(const SExpr& section) : durative(section.starts_with(":durative-action")) {
    if (section.size() < 2) section.reject("an action with a name");
    name = &section[1];
    const std::vector<std::string_view> keywords{":parameters", durative ? ":condition" : ":precondition", ":effect",
                                                 durative ? ":duration" : ":observe"};
    const std::array fields{&parameters, &condition, &effect, durative ? &duration : &observe};
    for (std::size_t i = 2; i < section.size(); i += 2) {
        const SExpr& key = section[i];
        if (key.is(":vars")) refuse(key.where, "local variables (:vars)");
        if (key.is(":expansion")) refuse(key.where, "action expansions (:expansion)");
        const auto known = std::ranges::find_if(keywords, [&](std::string_view word) { return key.is(word); });
        if (known == keywords.end() && key.text.starts_with(':')) {
            throw InputError(key.where, fmt::format("{} has no '{}'{}", durative ? "a durative action" : "an action",
                                                    key.text, suggestion(key.text, keywords)));
        }
        if (known == keywords.end()) key.reject(fmt::format("one of {}", fmt::join(keywords, ", ")));
        const SExpr*& field = *fields[known - keywords.begin()];
        if (field != nullptr) throw InputError(key.where, fmt::format("the action has '{}' twice", key.text));
        if (i + 1 == section.size()) throw InputError(key.where, fmt::format("expected a list after '{}'", key.text));
        field = &section[i + 1];
        if (!field->is_list()) field->reject(fmt::format("a list after '{}'", key.text));
    }
    if (durative && duration == nullptr) throw InputError(name->where, "a durative action needs a :duration");
}

Schema read_schema(const ActionForm& form, Term name, Term agent, Scope scope) {
    Schema schema{std::move(scope), form.name->where, form.durative};
    Terms& terms = schema.scope.terms;
    schema.interval = schema.scope.new_variable("i");
    const Binder parameters = form.parameters != nullptr ? schema.scope.bind(form.parameters->items) : Binder();
    schema.occurs = terms.make(Op::occurs, {agent, schema.interval, terms.apply(name, parameters.variables)});
    if (form.durative) schema.scope.duration = terms.make(Op::duration, {schema.interval});

    SchemaReader reader(schema);
    reader.read_requirements(form, parameters.guards);
    if (form.effect != nullptr) {
        reader.effect(*form.effect, {}, form.durative ? std::optional(Phased()) : std::nullopt);
    }
    if (form.observe != nullptr) reader.observe(*form.observe);
    return schema;
}

}  // namespace hence::pddl

#include "logic/tal/writer.hpp"

#include <fmt/core.h>

#include <array>
#include <utility>

#include "logic/print.hpp"
#include "logic/tal/usage.hpp"

namespace hence {
namespace {

constexpr std::size_t line_width = 110;

class TalWriter {
public:
    explicit TalWriter(const Theory& theory)
        : theory_(theory),
          domain_(theory.domain()),
          terms_(theory.shared_terms()),
          usage_(theory),
          declared_(usage_.declarable()) {}

    std::string run() && {
        write_settings();
        write_declarations();
        for (const Action& action : domain_.actions) {
            paragraph();
            if (!write_action_form(action)) write_action_axioms(action);
        }
        paragraph();
        write_rules();
        paragraph();
        write_situation();
        paragraph();
        write_goal();
        return std::move(text_);
    }

private:
    void line(const std::string& text) { text_.append(text).append("\n"); }
    void axiom(Term formula) { line(print_wrapped(formula, line_width)); }
    void paragraph() {
        if (!text_.empty() && !text_.ends_with("\n\n")) text_ += '\n';
    }

    // (OPENING ITEM...), filled to the width of the line. Nothing if there are no items.
    void list(std::string_view opening, const std::vector<std::string>& items) {
        if (items.empty()) return;
        std::string current = fmt::format("({}", opening);
        for (const std::string& item : items) {
            if (current.size() + item.size() >= line_width) line(std::exchange(current, " "));
            current.append(" ").append(item);
        }
        line(current + ")");
    }

    void statement(std::string_view opening, Term formula) {
        line(fmt::format("({}\n  {})", opening, print_wrapped(formula, line_width, 2)));
    }

    // The term as a form whose time is `time` would have it.
    Term timeless(Term term, Term time, bool is_formula = true) {
        if (!declared_ || !term.has(Op::value) || term.is(Op::knows)) return term;
        const auto is_now = [&](Term part) { return part.is(Op::value) && part[0] == time; };
        if (is_now(term)) return timeless(term[1], time, false);
        if (is_formula && term.is(Op::equal) && is_now(term[0]) && term[1].is(Op::truth)) {
            return timeless(term[0], time, false);
        }
        TermList arguments;
        for (const Term argument : term.args()) arguments.push_back(timeless(argument, time, is_connective(term.op())));
        return terms_.with_args(term, arguments);
    }

    void write_settings() {
        if (theory_.planner != terms_.name("agent-self")) list("planner", {print(theory_.planner)});
        if (theory_.now != Rational()) list("= t-now", {theory_.now.to_string()});
        if (domain_.concurrent) line("(concurrent)");
        if (domain_.separation != Rational()) list("separation", {domain_.separation.to_string()});
        if (domain_.default_cost != Rational(1)) list("default-cost", {domain_.default_cost.to_string()});
    }

    bool is_sort(Term name) const {
        const auto is_member = [&](Term fact) {
            return fact.size() == 1 && !domain_.closed_predicates.contains(fact[0]);
        };
        const std::span<const Term> facts = theory_.facts_of(name);
        return domain_.closed_predicates.contains(name) && !facts.empty() && std::ranges::all_of(facts, is_member);
    }

    void write_declarations() {
        std::set<Term> closed(domain_.closed_predicates.begin(), domain_.closed_predicates.end());
        closed.insert(domain_.closed_fluents.begin(), domain_.closed_fluents.end());
        std::vector<std::string> fluents, predicates, others;
        for (const Term name : closed) {
            if (!is_sort(name)) {
                others.emplace_back(name.name());
                continue;
            }
            sorts_.insert(name);
            std::vector<std::string> members;
            for (const Term fact : theory_.facts_of(name)) members.push_back(print(fact[0]));
            list(fmt::format("sort {}", name.name()), members);
        }
        for (const auto& [name, arity] : usage_.fluents) {
            TermList parameters;
            for (std::size_t i = 1; i <= arity; ++i) parameters.push_back(terms_.variable(fmt::format("x{}", i)));
            fluents.push_back(print(terms_.apply(name, parameters)));
        }
        for (const Term name : usage_.predicates) {
            if (!closed.contains(name)) predicates.emplace_back(name.name());
        }
        if (declared_) list("fluent", fluents);
        if (declared_) list("predicate", predicates);
        list("closed", others);
    }

    Term point(Op op, Term occurs) { return terms_.make(op, {occurs[1]}); }
    Term time_of(Phase phase, Term occurs) { return point(tested_at(phase), occurs); }

    void write_action_axioms(const Action& action) {
        for (const auto& [occurs, phase, condition, where] : action.requirements) {
            const auto* word = phase == Phase::start        ? "precondition"
                               : phase == Phase::throughout ? "throughout"
                                                            : "at-finish";
            statement(fmt::format("{} {}", word, print(occurs)), timeless(condition, time_of(phase, occurs)));
        }
        for (const Cost& cost : action.costs) list("cost", {print(cost.occurs), print(cost.amount)});
        for (const Law& law : action.laws) axiom(law.axiom.formula.body());
    }

    // Whether `(action ...)` can say all that there is to say: one pattern, and no effects but plain assignments.
    bool fits_action_form(const Action& action) {
        if (!declared_ || !std::ranges::contains(action.requirements, Phase::start, &Requirement::phase)) return false;
        const Term occurs = action.requirements[0].occurs;
        const auto fits_law = [&](const Law& law) {
            return law.occurs == occurs && !law.axiom.formula.has(Op::fresh) &&
                   std::ranges::all_of(law.effects, [](const Effect& e) { return e.kind == Effect::Kind::assign; });
        };
        const auto same_pattern = [&](const auto& part) { return part.occurs == occurs; };
        return occurs[1] == terms_.variable("i") && std::ranges::equal(free_variables(occurs[2]), occurs[2].args()) &&
               std::ranges::all_of(action.laws, fits_law) && std::ranges::all_of(action.requirements, same_pattern) &&
               std::ranges::all_of(action.costs, same_pattern);
    }

    void clause(std::string_view keyword, const TermList& parts) {
        if (parts.empty()) return;
        const std::string joined = print_wrapped(terms_.conjunction(parts), line_width, keyword.size() + 3);
        text_ += fmt::format("\n  {} {}", keyword, joined);
    }

    bool write_action_form(const Action& action) {
        if (!fits_action_form(action)) return false;
        const Term occurs = action.requirements[0].occurs;
        std::array<TermList, 3> conditions;
        for (const Requirement& required : action.requirements) {
            for (const Term part : conjuncts(timeless(required.condition, time_of(required.phase, occurs)))) {
                conditions[index(required.phase)].push_back(part);
            }
        }
        TermList& precondition = conditions[index(Phase::start)];
        const Term duration = take_first(
            precondition, [&](Term part) { return part.is(Op::equal) && part[0] == point(Op::duration, occurs); });
        if (action.durative && !duration) return false;

        text_ += fmt::format("(action {}", typed_head(occurs[2], precondition));
        if (occurs[0] != terms_.variable("agent")) text_ += fmt::format("\n  :agent {}", print(occurs[0]));
        if (duration) text_ += fmt::format("\n  :duration {}", print(duration[1]));
        clause(":precondition", precondition);
        clause(":throughout", conditions[index(Phase::throughout)]);
        clause(":at-finish", conditions[index(Phase::finish)]);
        clause(":start-effect", effects(action, Phase::start, point(Op::start, occurs)));
        clause(":effect", effects(action, Phase::finish, point(action.durative ? Op::finishing : Op::start, occurs)));
        for (const Cost& cost : action.costs) {
            text_ += fmt::format("\n  :cost {}", print(timeless(cost.amount, point(Op::start, occurs), false)));
        }
        line(")");
        return true;
    }

    template <class Test>
    static Term take_first(TermList& terms, const Test& test) {
        const auto found = std::ranges::find_if(terms, test);
        if (found == terms.end()) return {};
        const Term taken = *found;
        terms.erase(found);
        return taken;
    }

    // Moves each parameter's sort out of `conditions`. That stops at the first without one, since
    // `?x ?y - sort` gives the sort to both.
    std::string typed_head(Term head, TermList& conditions) {
        std::string text = fmt::format("({}", head.name());
        bool sorted = true;
        for (const Term parameter : head.args()) {
            const auto is_guard = [&](Term atom) {
                return sorted && atom.is(Op::symbol) && sorts_.contains(atom.head()) && atom.size() == 1 &&
                       atom[0] == parameter;
            };
            std::ranges::reverse(conditions);
            const Term guard = take_first(conditions, is_guard);
            std::ranges::reverse(conditions);
            sorted = static_cast<bool>(guard);
            text += fmt::format(" {}{}{}", print(parameter), guard ? " - " : "", guard ? guard.name() : "");
        }
        return head.size() == 0 ? print(head) : text + ")";
    }

    TermList effects(const Action& action, Phase phase, Term before) {
        TermList written;
        for (const Law& law : action.laws) {
            TermList parts;
            for (const Effect& effect : law.effects) {
                if (effect.phase == phase) parts.push_back(assignment(effect, before));
            }
            if (parts.empty()) continue;
            if (!law.condition.is(Op::truth)) {
                parts = {
                    terms_.apply(terms_.name("when"), {timeless(law.condition, before), terms_.conjunction(parts)})};
            }
            for (const Term part : parts) written.push_back(terms_.quantified(Op::forall, law.locals, part));
        }
        return written;
    }

    Term assignment(const Effect& effect, Term before) {
        const Term fluent = timeless(effect.fluent, before, false);
        const Term value = timeless(effect.value, before, false);
        if (value.is(Op::truth)) return fluent;
        if (value.is(Op::falsity)) return terms_.negation(fluent);
        if ((value.is(Op::add) || value.is(Op::subtract)) && value[0] == fluent) {
            return terms_.apply(terms_.name(value.is(Op::add) ? "increase" : "decrease"), {fluent, value[1]});
        }
        return terms_.equal(fluent, value);
    }

    void write_rules() {
        for (const auto& [time, fluent, body, where, stratum] : domain_.definitions) {
            statement(fmt::format("define {}", print(fluent)), timeless(body, time));
        }
        for (const auto& [fluent, slope, bound, where] : domain_.rates) {
            list("rate", {print(fluent), slope.to_string() + (bound ? " " + bound->to_string() : "")});
        }
        for (const Constraint& constraint : domain_.constraints) axiom(constraint.axiom.formula);
        for (const Axiom& general : domain_.general) axiom(general.formula);
        for (const Axiom& unsupported : domain_.unsupported) axiom(unsupported.formula);
    }

    void write_situation() {
        for (const Axiom& fact : theory_.facts()) {
            if (!sorts_.contains(fact.formula.head())) axiom(fact.formula);
        }
        std::vector<std::string> initial, unknown;
        for (const auto& [fluent, value, where] : theory_.initial_values()) {
            initial.push_back(
                print_formula(timeless(terms_.equal(terms_.value(terms_.now(), fluent), value), terms_.now())));
        }
        for (const Axiom& ground : theory_.ground())
            initial.push_back(print_formula(timeless(ground.formula, terms_.now())));
        for (const Term fluent : theory_.unknowns()) unknown.push_back(print(fluent));
        list("initially", initial);
        list("unknown", unknown);
        for (const auto& [narrated, period] : theory_.narrative()) {
            if (period == Rational()) {
                axiom(narrated.formula);
            } else {
                statement(fmt::format("every {}", period.to_string()), narrated.formula);
            }
        }
    }

    void write_goal() {
        if (const Goal* goal = theory_.goal()) {
            // A goal's fluents are read at ?t, which is the end unless the goal has a use of its own for that name.
            const Term time = terms_.variable("t");
            statement("goal", timeless(goal->stated, contains(goal->stated, time) ? time : terms_.end()));
        }
        if (theory_.metric) list("minimize", {print(timeless(theory_.metric, terms_.end(), false))});
    }

    const Theory& theory_;
    const Domain& domain_;
    Terms terms_;
    Usage usage_;
    bool declared_;
    Set<Term> sorts_;
    std::string text_;
};

}  // namespace

std::string write_tal(const Theory& theory) { return TalWriter(theory).run(); }

}  // namespace hence

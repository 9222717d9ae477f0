#include "prover/guide/open/obstacle.hpp"

#include <fmt/core.h>

#include "logic/print.hpp"

namespace hence::guide::open {
namespace {

// With each value, known or not, written as the fluent that has it.
Term plain(Terms& terms, Term term) {
    if (term.is(Op::value)) return plain(terms, term[1]);
    if (term.is(Op::parameter) || (term.is(Op::fresh) && !term[0].is(Op::variable))) return plain(terms, term[0]);
    if (term.is(Op::knows) && term[2].op() != Op::knows) return plain(terms, term[2]);
    TermList args;
    for (const Term arg : term.args()) args.push_back(plain(terms, arg));
    return args.empty() ? term : terms.with_args(term, args);
}

class Wording {
public:
    explicit Wording(const Model& model) : model_(model), terms_(model.terms) {}

    std::string term(Term shown) const { return print(plain(terms_, shown)); }

    std::string formula(Term shown) const {
        const Term simple = plain(terms_, shown);
        if (!simple.is(Op::equal) && !is_comparison(simple.op())) return print_formula(simple);
        return fmt::format("{} {} {}", print(simple[0]), keyword(simple.op()), print(simple[1]));
    }

    std::string literal(Literal shown) const {
        const Term subject = model_[shown.variable].subject, value = model_[shown.atom].value;
        if (!subject || subject.is(Op::disjunction)) return "one of its alternatives";
        if (subject.is(Op::occurs)) return term(subject[2]) + " to be done";
        if (subject.is(Op::end)) return "every constraint to be kept";
        if (subject.is(Op::standard_id)) return "knowledge of " + term(subject[0]);
        if (model_[shown.variable].kind == Variable::Kind::comparison) return comparison(subject);
        if (subject.is(Op::symbol) && !value.is(Op::truth))
            return fmt::format("{} {} {}", term(subject), shown.positive ? "=" : "!=", term(value));
        const Term stated = subject.is(Op::symbol) ? subject : subject[0];
        return formula(value.is(Op::truth) == shown.positive ? stated : terms_.negation(stated));
    }

    // The sum is moved around so that no term is negative, and a quantity stands on the left.
    std::string comparison(Term compared) const {
        const Linear sum(compared[0]);
        Linear sides[2];
        sides[sum.constant < 0].constant = sum.constant < 0 ? -sum.constant : sum.constant;
        for (const auto& [part, factor] : sum.parts) sides[factor < 0].add(part, factor < 0 ? -factor : factor);
        const Term left = sides[0].term(terms_), right = sides[1].term(terms_);
        if (has_quantity(left) || compared.is(Op::equal)) return formula(terms_.make(compared.op(), {left, right}));
        return formula(terms_.make(compared.is(Op::less) ? Op::greater : Op::at_least, {right, left}));
    }

    std::string first_value(const Variable& variable) const {
        return fmt::format("{} is {}", term(variable.subject),
                           variable.initial.is_identifier() ? print(variable.initial) : "not known");
    }

private:
    const Model& model_;
    Terms& terms_;
};

class Tracer {
public:
    Tracer(const Model& model, const Network& network, const Reach& reach)
        : model_(model), network_(network), reach_(reach), wording_(model) {}

    std::string operator()() {
        if (!network_.goal) return "the goal needs " + failure({});
        std::optional<Literal> need = first_unmet(*network_.goal);
        const std::string top = wording_.literal(*need);
        // Only the first and the last link of a long chain are told.
        std::vector<std::string> links;
        Literal last = *need;
        for (; need && visited_.insert(need->atom).second; need = next_need(*need, links)) last = *need;
        std::string line = "the goal needs " + top;
        for (std::size_t i = 0; i < links.size(); ++i) {
            if (i < 2 || i + 1 == links.size()) line += (i > 2 ? "; in the end " : "; ") + links[i];
        }
        return line + (need ? ", which comes round in a circle" : dead_end(last));
    }

private:
    std::optional<Literal> first_unmet(const Case& condition) const {
        std::optional<Literal> found;
        for (const Literal literal : condition) {
            if (!reach_.may_hold(literal) && (!found || visited_.contains(found->atom))) found = literal;
        }
        return found;
    }

    bool helps(const Write& write, Literal need) const {
        if (write.variable == need.variable) return (write.value == model_[need.atom].value) == need.positive;
        if (model_[need.variable].kind != Variable::Kind::comparison) return false;
        const Term quantity = model_.values.quantity(model_[write.variable].subject);
        const Linear change(write.value, quantity);
        return std::ranges::any_of(Linear(model_[need.variable].subject[0]).parts, [&](const auto& part) {
            return part.first == quantity && change.constant * part.second < 0;
        });
    }

    // Follows the way to the need that is nearest to working.
    std::optional<Literal> next_need(Literal need, std::vector<std::string>& links) const {
        std::optional<Literal> best;
        std::size_t least = SIZE_MAX;
        Term action;
        const auto consider = [&](Case condition, const Case& more, Term by) {
            condition.append_range(more);
            std::size_t distance = by && contains(by, model_.values.spare) ? 100 : 0;
            for (const Literal literal : condition) {
                if (!reach_.may_hold(literal)) distance += visited_.contains(literal.atom) ? 1000 : 1;
            }
            if (distance < least) std::tie(least, best, action) = std::tuple(distance, first_unmet(condition), by);
        };
        for (const Step& step : network_.steps) {
            model_.query.budget.spend();
            for (const Event* event : {&step.start, step.finish ? &*step.finish : &step.start}) {
                for (const Write& write : event->writes) {
                    if (helps(write, need)) consider(step.start.precondition, write.condition, step.action);
                }
            }
        }
        for (const Derivation& derivation : network_.derivations) {
            if (derivation.head == need.atom) consider(derivation.body, {}, {});
        }
        if (!best || (visited_.contains(best->atom) && !failure(model_[need.variable].subject).empty())) return {};
        links.push_back(fmt::format("{} needs {}", action ? wording_.term(action) : "that", wording_.literal(*best)));
        return best;
    }

    std::string failure(Term purpose) const {
        for (const Failure& failed : network_.failures) {
            if (failed.purpose != purpose || (!purpose && failed.occurs)) continue;
            const std::string need = wording_.formula(failed.obstacle) + ", which cannot be proved";
            return failed.occurs ? fmt::format("{} needs {}", wording_.term(failed.occurs[2]), need) : need;
        }
        return purpose ? "" : "something that cannot be proved";
    }

    std::string dead_end(Literal need) const {
        const Variable& variable = model_[need.variable];
        if (const std::string failed = variable.subject ? failure(variable.subject) : ""; !failed.empty()) {
            return "; " + failed;
        }
        if (variable.kind == Variable::Kind::fluent) {
            return fmt::format(", but {} and no step that can be taken makes it so", wording_.first_value(variable));
        }
        if (variable.kind == Variable::Kind::flag) return ", which no action gives";
        if (variable.kind != Variable::Kind::comparison) return ", which no rule gives";
        const Prospect& prospect = reach_.prospect(need);
        if (prospect.unbounded()) return fmt::format(", but nothing bounds {}", wording_.term(prospect.unbounded()));
        if (prospect.is_helped()) return ", but no steps add up to that";
        const Linear& sum = prospect.sum();
        const auto& [part, factor] =
            *std::ranges::find_if(sum.parts, [](const auto& p) { return has_quantity(p.first); });
        const char* verb = variable.subject.is(Op::equal) ? "changes" : factor > 0 ? "lowers" : "raises";
        return fmt::format(", but {} and no action {} it", wording_.first_value(model_[model_.find(part[0])]), verb);
    }

    const Model& model_;
    const Network& network_;
    const Reach& reach_;
    Wording wording_;
    Set<Atom> visited_;
};

const Write* write_to(const Step& step, VariableId id) {
    const auto found = std::ranges::find(step.start.writes, id, &Write::variable);
    return found == step.start.writes.end() ? nullptr : &*found;
}

}  // namespace

std::string trace_obstacle(const Model& model, const Network& network, const Reach& reach) {
    return Tracer(model, network, reach)();
}

std::string find_conflict(const Model& model, const Network& network) {
    const Wording wording(model);
    std::string shortage;
    for (const Step& step : network.steps) {
        model.query.budget.spend(network.goal->size());
        const auto effect_on = [&](Literal part, bool gives) {
            const Write* write = write_to(step, part.variable);
            return step.action && part.positive && write && (write->value == model[part.atom].value) == gives;
        };
        const auto given = std::ranges::find_if(*network.goal, [&](Literal part) { return effect_on(part, true); });
        const auto undone = std::ranges::find_if(*network.goal, [&](Literal part) { return effect_on(part, false); });
        if (given != network.goal->end() && undone != network.goal->end()) {
            return fmt::format(": {} gives {}, but then {} {}", wording.term(step.action), wording.literal(*given),
                               wording.literal(*undone),
                               has_unknown(write_to(step, undone->variable)->value) ? "may not hold" : "does not hold");
        }
        for (const Literal need : step.start.precondition) {
            if (!step.action || !shortage.empty() || model[need.variable].kind != Variable::Kind::comparison) continue;
            shortage = fmt::format("; {} needs {}", wording.term(step.action), wording.literal(need));
        }
    }
    return shortage;
}

}  // namespace hence::guide::open

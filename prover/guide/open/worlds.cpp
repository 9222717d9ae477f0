#include "prover/guide/open/worlds.hpp"

namespace hence::guide::open {

namespace {

// The unknown numbers that a network's quantities depend on, and whether they bear only on what steps require.
class Survey {
public:
    Survey(const Model& model, const Network& network) : model_(model) {
        is_plain = !model.query.theory.timed() && !network.metric;
        for (const Step& step : network.steps) {
            note(step.start.writes);
            if (step.finish) note(step.finish->writes);
            note(step.cost);
            is_plain = is_plain && step.cost.is(Op::number);
        }
        for (const Occasion& occasion : network.occasions) note(occasion.writes);
        if (network.metric) note(network.metric);
        for_each_case(network, [&](const Case& condition, bool is_required) {
            for (const Literal literal : condition) {
                if (model[literal.variable].kind != Variable::Kind::comparison) continue;
                note(model[literal.variable].subject[0]);
                is_plain = is_plain && is_required && literal.positive;
            }
        });
    }

    std::vector<Term> unknowns;
    bool is_plain = true;

private:
    void note(const std::vector<Write>& writes) {
        for (const Write& write : writes) {
            if (model_[write.variable].kind != Variable::Kind::quantity) continue;
            note(model_[write.variable].initial);
            note(write.value);
            is_plain = is_plain && write.condition.empty();
        }
    }

    void note(Term value) {
        if (value.is(Op::parameter)) return note(model_[model_.find(value[0])].initial);
        if (is_arithmetic(value.op())) {
            for (const Term side : value.args()) note(side);
        } else if (!value.is(Op::number) && !has_quantity(value) && noted_.insert(value).second) {
            unknowns.push_back(value);
        }
    }

    const Model& model_;
    Set<Term> noted_;
};

}  // namespace

bool Worlds::can_sample(const Model& model, const Network& network) {
    const Survey survey(model, network);
    return survey.is_plain || survey.unknowns.empty();
}

Worlds::Worlds(Model& model, const Network& network)
    : model_(model), network_(network), unknowns_(Survey(model, network).unknowns) {
    add_sample({});
}

Guesses Worlds::latest() const {
    Guesses guesses;
    for (const auto& [unknown, number] : samples_.back()) guesses.emplace(unknown, model_.terms.number(number));
    return guesses;
}

bool Worlds::admit(std::span<const Step* const> plan) {
    if (unknowns_.empty()) return true;
    Map<Term, Term> state;
    for (const Step* step : plan) {
        if (!holds(step->start.precondition, state)) return false;
        SmallVector<std::pair<Term, Term>> changes;
        for (const Write& write : step->start.writes) {
            const Variable& variable = model_[write.variable];
            if (variable.kind != Variable::Kind::quantity) continue;
            changes.emplace_back(variable.subject, in_state(write.value, state));
        }
        for (const auto& [fluent, value] : changes) state[fluent] = value;
    }
    return holds(*network_.goal, state);
}

bool Worlds::holds(const Case& condition, const Map<Term, Term>& state) {
    return std::ranges::all_of(condition, [&](Literal literal) {
        const Variable& variable = model_[literal.variable];
        if (variable.kind != Variable::Kind::comparison) return true;
        const Term compared = variable.subject, sum = in_state(compared[0], state);
        if (model_.premises.compare(compared.op(), sum, compared[1]) == Verdict::yes) return true;
        add_sample(model_.terms.make(compared.op(), {sum, compared[1]}));
        return false;
    });
}

Term Worlds::in_state(Term value, const Map<Term, Term>& state) const {
    model_.query.budget.spend(4);
    if (is_arithmetic(value.op())) {
        const Term left = in_state(value[0], state);
        return model_.values.calculate(value.op(), left, in_state(value[1], state));
    }
    if (!value.is(Op::parameter)) return value;
    const auto found = state.find(value[0]);
    return found == state.end() ? model_[model_.find(value[0])].initial : found->second;
}

// Where each unknown only has bounds, the worst world has each at one of them, and Z3 need not be started.
void Worlds::add_sample(Term failing) {
    const Premises& premises = model_.premises;
    const Linear sum = failing ? Linear(failing[0]) : Linear();
    bool is_simple = !failing || (!failing.is(Op::equal) && premises.range(sum).most);
    World world;
    for (const Term unknown : unknowns_) {
        const Range range = premises.range(Linear(unknown));
        world[unknown] = range.most.value_or(range.least.value_or(0));
        is_simple = is_simple && premises.only_bounded(Linear(unknown));
    }
    if (is_simple) {
        for (const auto& [unknown, factor] : sum.parts) {
            if (factor < 0) world[unknown] = *premises.range(Linear(unknown)).least;
        }
        return samples_.push_back(std::move(world));
    }
    std::vector<Term> formulas(premises.formulas().begin(), premises.formulas().end());
    if (failing) formulas.push_back(model_.terms.negation(failing));
    model_.query.budget.spend(2000);
    const std::optional<std::vector<Rational>> numbers = model_.query.arithmetic.solve(formulas, unknowns_);
    if (!numbers) return;
    for (std::size_t i = 0; i < unknowns_.size(); ++i) world[unknowns_[i]] = (*numbers)[i];
    samples_.push_back(std::move(world));
}

}  // namespace hence::guide::open

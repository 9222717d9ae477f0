#include "prover/guide/open/goal.hpp"

#include "prover/guide/open/effects.hpp"

namespace hence::guide::open {
namespace {

struct Stage {
    Term time;
    TermList conditions, earlier;
};

class GoalGrounder {
public:
    GoalGrounder(Model& model, Reader& reader, Conditions& conditions)
        : model_(model), terms_(model.terms), reader_(reader), conditions_(conditions) {}

    Network operator()() {
        const Theory& theory = model_.query.theory;
        const Term goal = theory.goal()->formula;
        reader_.begin(goal, {}, Phase::start);
        divide(with_end_dated(goal.is(Op::exists) ? goal.body() : goal));
        reader_.branch({}, [&](Way& way) {
            const auto is_bound = [&](Term variable) { return static_cast<bool>(reader_.value(variable, way)); };
            if (!std::ranges::all_of(shared_, is_bound)) return false;
            for (const Stage& stage : stages_) ground(stage, way);
            return true;
        });
        if (!cases_.empty()) network_.goal = cases_.size() == 1 ? cases_[0] : Case{model_.any_of(cases_)};
        if (network_.goal && !theory.domain().constraints.empty()) network_.goal->push_back(!broken(model_));
        if (Way way; theory.metric) {
            network_.metric = reader_.value(theory.metric, way);
            if (network_.metric) model_.want(network_.metric, both_ways);
        }
        return std::move(network_);
    }

private:
    Stage& stage(Term time) {
        const auto found = std::ranges::find(stages_, time, &Stage::time);
        return found == stages_.end() ? stages_.emplace_back(Stage{time}) : *found;
    }

    // A goal about one clock time that is yet to come is met by a plan that ends then.
    Term with_end_dated(Term body) {
        TermList dates;
        for_each_part(body, Op::value, [&](Term value) {
            if (!value[0].is(Op::now) && !std::ranges::contains(dates, value[0])) dates.push_back(value[0]);
        });
        if (dates.size() != 1 || !dates[0].is(Op::number) || dates[0].number() <= model_.query.theory.now) return body;
        for_each_part(body, Op::value, [&](Term value) {
            if (value[0] == dates[0]) body = replace(terms_, body, value, terms_.value(terms_.end(), value[1]));
        });
        if (std::ranges::any_of(model_.query.theory.domain().actions, &Action::durative)) {
            model_.may_miss("a step may be under way at the time that the goal names");
        }
        return terms_.make(Op::conjunction, {body, terms_.equal(terms_.make(Op::clock, {terms_.end()}), dates[0])});
    }

    void divide(Term body) {
        const TermList parts = conjuncts(body);
        stage(terms_.end());
        for (const Term part : parts) {
            if (part.is(Op::before) && part[0].is(Op::variable)) stage(part[0]);
        }
        for (const Term part : parts) {
            const auto is_about = [&](const Stage& one) { return contains(part, one.time); };
            const auto count = std::ranges::count_if(stages_, is_about);
            if (part.is(Op::before) && count == 2) {
                stage(part[1]).earlier.push_back(part[0]);
            } else if (!part.is(Op::before) || !part[0].is(Op::now)) {
                if (count > 1) {
                    model_.may_miss("a part of the goal compares two times");
                    stages_[0].conditions.push_back(terms_.boolean(false));
                }
                (count == 0 ? stages_[0] : *std::ranges::find_if(stages_, is_about)).conditions.push_back(part);
            }
        }
        TermList seen;
        for (const Stage& one : stages_) {
            for (const Term variable : free_variables(terms_.conjunction(one.conditions))) {
                if (variable != one.time) (std::ranges::contains(seen, variable) ? shared_ : seen).push_back(variable);
            }
        }
    }

    // The flag that the stage has been reached, with these values for the variables that stages share.
    Literal reached(Term time, const Way& way) {
        TermList key{time};
        for (const Term variable : shared_) key.push_back(way.bindings[variable]);
        return model_.flag(terms_.make(Op::disjunction, key));
    }

    void ground(const Stage& stage, Way start) {
        for (const Term time : stage.earlier) start.literals.push_back(reached(time, start));
        start.bindings.bind(stage.time, terms_.end());
        for (Way& way : conditions_.ways(terms_.conjunction(stage.conditions), start, Standard::provable)) {
            if (stage.time.is(Op::end)) {
                cases_.push_back(std::move(way.literals));
                continue;
            }
            const VariableId flag = reached(stage.time, start).variable;
            model_.allow(flag, terms_.boolean(true));
            network_.steps.push_back(
                {.cost = terms_.number(0), .start = {std::move(way.literals), {{flag, terms_.boolean(true), {}}}}});
        }
    }

    Model& model_;
    Terms& terms_;
    Reader& reader_;
    Conditions& conditions_;
    std::vector<Stage> stages_;  // the first is the end
    TermList shared_;
    std::vector<Case> cases_;
    Network network_;
};

}  // namespace

Network ground_goal(Model& model, Reader& reader, Conditions& conditions) {
    return GoalGrounder(model, reader, conditions)();
}

}  // namespace hence::guide::open

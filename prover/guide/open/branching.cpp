#include "prover/guide/open/branching.hpp"

#include <array>

#include "prover/deduction/allowance.hpp"
#include "prover/guide/open/encoder.hpp"
#include "prover/guide/open/findings.hpp"
#include "prover/guide/open/grounder.hpp"
#include "prover/guide/open/replay.hpp"
#include "prover/guide/relevance.hpp"
#include "prover/guide/search/search.hpp"
#include "prover/kernel/story.hpp"

namespace hence::guide::open {
namespace {

constexpr std::array branching_efforts{
    Effort{.nesting = 4, .values = 12, .work = 4'000'000, .branching = true},
    Effort{.nesting = 6, .values = 64, .work = 8'000'000, .branching = true},
};
// Of searching. At first each stage is made as cheap as can be, and after that any plan for it will do.
constexpr std::uint64_t careful_work = 1'000'000, search_work = 20'000'000;
// On any one way through the plan. It bounds the recursion.
constexpr std::size_t most_tests = 16;

class Brancher {
public:
    Brancher(Model& model, Network network, Statistics& statistics)
        : model_(model),
          terms_(model.terms),
          network_(std::move(network)),
          allowance_(model.query.budget, search_work),
          care_(model.query.budget, careful_work),
          statistics_(statistics) {
        network_.metric = {};
        const Literal has_tested = model_.flag(terms_.now());
        add_stage_break(has_tested);
        first_test_ = network_.steps.size();
        add_tests(has_tested);
    }

    std::optional<Advice> run() {
        Valuation initial;
        for (const Variable& variable : model_.variables) initial.push_back(variable.initial);
        if (!plan_from(initial, nullptr)) return std::nullopt;
        Advice whole = std::move(stages_.front());
        whole.lemmas.assign(std::make_move_iterator(stages_.begin() + 1), std::make_move_iterator(stages_.end()));
        return whole;
    }

private:
    using Needs = std::set<VariableId>;
    // The numbers of some steps, and of the test that comes next unless they reach the goal.
    struct Route {
        std::vector<std::size_t> steps;
        std::optional<std::size_t> test;
    };
    // How a plan goes on from some state: into one stage, or by further tests into one of several.
    struct Sequel {
        std::vector<AdvisedBranch> ways;
        Needs needs;  // of that state
    };

    // A step with no action, which must come between a test and the next action. Run-time values do not outlive their
    // stage, so it makes the agent forget them.
    void add_stage_break(Literal has_tested) {
        network_.goal->push_back(!has_tested);
        for (Step& step : network_.steps) step.start.precondition.push_back(!has_tested);
        Event forgetting{{has_tested}, {{has_tested.variable, terms_.boolean(false), {}}}};
        for (std::uint32_t i = 0; i < model_.variables.size(); ++i) {
            const Term subject = model_.variables[i].subject;
            if (subject && subject.is(Op::standard_id))
                forgetting.writes.push_back({VariableId{i}, terms_.boolean(false), {}});
        }
        network_.steps.push_back({.cost = terms_.number(0), .start = std::move(forgetting)});
    }

    // A test is a step with no action, whose first write is its outcome. It is dear, so that plans branch little.
    void add_tests(Literal has_tested) {
        Rational dearest = 1;
        for (const Step& step : network_.steps) dearest = std::max(dearest, step.cost.number());
        for (std::uint32_t i = 0; i < model_.variables.size(); ++i) {
            if (model_.variables[i].kind == Variable::Kind::finding) findings_.push_back(VariableId{i});
        }
        const Write mark{has_tested.variable, terms_.boolean(true), {}};
        model_.allow(mark.variable, mark.value);
        for (const VariableId finding : findings_) {
            for (Case condition : ways_to_tell(model_, statement_of(model_[finding]))) {
                condition.push_back(undecided(model_, finding));
                for (const bool outcome : {true, false}) {
                    network_.steps.push_back({.cost = terms_.number(10 * dearest),
                                              .start = {condition, {{finding, terms_.boolean(outcome), {}}, mark}}});
                }
            }
        }
    }

    // `ending` is the stage whose tests have just led to this state, if there is one.
    std::optional<Sequel> plan_from(const Valuation& start, const Replay* ending) {
        const std::size_t place = stages_.size();
        for (const bool avoids_idle : {true, false}) {
            // A test that fails with one outcome wished for is tried again with the other.
            Set<std::size_t> failed;
            while (const std::optional<Route> route = search(start, failed, avoids_idle)) {
                if (std::optional<Sequel> sequel = follow(*route, start, ending, avoids_idle)) return sequel;
                failed.insert(*route->test);
                stages_.resize(place);
            }
            if (idle_.empty()) break;
        }
        return std::nullopt;
    }

    // Only its test can make it fail.
    std::optional<Sequel> follow(const Route& route, const Valuation& start, const Replay* ending, bool avoids_idle) {
        const std::size_t place = stages_.size();
        const bool is_new_stage = !ending || !route.steps.empty();
        Replay replay(model_, network_, start);
        if (!is_new_stage) replay.naming = ending->naming;
        for (const std::size_t step : route.steps) replay.take(network_.steps[step]);
        if (is_new_stage) stages_.push_back({.steps = replay.steps});

        std::vector<AdvisedBranch> ways;
        if (route.test) {
            ways = branch(replay, network_.steps[*route.test].start, avoids_idle);
            if (ways.empty()) return std::nullopt;
        } else {
            replay.holds(*network_.goal);  // to note what it needs
        }
        if (!is_new_stage) return Sequel{std::move(ways), std::move(replay.needed)};
        if (!ways.empty()) ways.back().test = {};
        stages_[place].branches = std::move(ways);
        if (ending) stages_[place].hypothesis = hypothesis(start, replay.needed);
        return Sequel{{{terms_.boolean(true), place}}, std::move(replay.needed)};
    }

    // The ways on for both outcomes of the test, or none. The one that was not wished for is the harder, and is planned
    // first. If that plan serves for both, as when the test is whether the goal holds already, the test is idle.
    std::vector<AdvisedBranch> branch(Replay& replay, const Event& test, bool avoids_idle) {
        const VariableId finding = test.writes[0].variable;
        // To ask the same again and again, each time that an effect has made it new, would be to loop.
        if (tested_.size() == most_tests || std::ranges::count(tested_, finding) > 1) return {};
        const bool wished = test.writes[0].value.is(Op::truth);
        const Term asked = replay.naming.named(statement_of(model_[finding]));
        std::vector<AdvisedBranch> ways;
        for (const bool outcome : {!wished, wished}) {
            Valuation state = replay.state;
            for (const Write& write : test.writes) state[index(write.variable)] = write.value;
            state[index(finding)] = terms_.boolean(outcome);
            tested_.push_back(finding);
            draw_conclusions(state);
            std::optional<Sequel> sequel = plan_from(state, &replay);
            tested_.pop_back();
            if (!sequel) return {};
            const auto is_news = [&](VariableId id) {
                return model_[id].kind == Variable::Kind::finding && state[index(id)] != replay.state[index(id)];
            };
            if (avoids_idle && outcome != wished && std::ranges::none_of(sequel->needs, is_news)) {
                idle_.insert(finding);
                return {};
            }
            for (const VariableId id : sequel->needs) {
                replay.need(id);
                // A conclusion may rest on any of the earlier tests.
                if (id != finding && is_news(id)) replay.needed.insert(tested_.begin(), tested_.end());
            }
            for (AdvisedBranch& way : sequel->ways) {
                const Term both = terms_.make(Op::conjunction, {outcome ? asked : terms_.negation(asked), way.test});
                way.test = terms_.conjunction(conjuncts(both));
            }
            ways.insert(outcome ? ways.begin() : ways.end(), sequel->ways.begin(), sequel->ways.end());
        }
        return ways;
    }

    // The beginning of a way to the goal on which each test turns out as wished.
    std::optional<Route> search(const Valuation& start, const Set<std::size_t>& failed, bool avoids_idle) {
        if (!allowance_.spend(network_.steps.size())) return std::nullopt;
        for (std::size_t i = 0; i < start.size(); ++i) model_.variables[i].initial = start[i];
        std::optional<Task> task = encode(model_, network_, std::array{World()});
        if (!task) return std::nullopt;
        std::erase_if(task->operators, [&](const Operator& taken) {
            const std::size_t step = step_number(taken.name);
            const bool is_idle = step >= first_test_ && idle_.contains(network_.steps[step].start.writes[0].variable);
            return failed.contains(step) || (avoids_idle && is_idle);
        });
        Budget& budget = model_.query.budget;
        keep_relevant(*task, budget);
        const SearchResult result =
            care_.exhausted()
                ? Replanner(*task, budget, statistics_).find_plan(task->initial, task->goal, allowance_.left())
                : find_plan(*task, {}, budget, statistics_, allowance_.left());
        if (result.kind != Guidance::Kind::found) return std::nullopt;
        Route route;
        for (const OperatorId taken : result.path) {
            const std::size_t step = step_number((*task)[taken].name);
            if (step >= first_test_) return Route{std::move(route.steps), step};
            route.steps.push_back(step);
        }
        return route;
    }

    // How the tests on the way here turned out, as far as that still holds.
    TermList outcomes(const Valuation& state) const {
        TermList found;
        for (const VariableId finding : tested_) {
            const Term statement = statement_of(model_[finding]), outcome = state[index(finding)];
            if (outcome.is(Op::truth)) found.push_back(statement);
            if (outcome.is(Op::falsity)) found.push_back(terms_.negation(statement));
        }
        return found;
    }

    // That the key is not in one chest may show that it is in the other.
    void draw_conclusions(Valuation& state) {
        const Guesses none;
        Premises premises(model_.query, model_.values, none, outcomes(state));
        for (const VariableId finding : findings_) {
            const Verdict verdict = premises.judge(statement_of(model_[finding]));
            if (is_definite(verdict)) state[index(finding)] = terms_.boolean(verdict == Verdict::yes);
        }
    }

    Term hypothesis(const Valuation& state, const Needs& needs) const {
        TermList stated = outcomes(state), parts;
        for (const VariableId id : needs) {
            if (model_[id].kind != Variable::Kind::fluent) continue;
            stated.push_back(terms_.equal(terms_.value(stage_origin(terms_), model_[id].subject), state[index(id)]));
        }
        for (Term part : stated) {
            // A stage can speak of what an earlier effect left only as the value of the fluent that still has it.
            for_each_part(part, Op::fresh, [&](Term unknown) {
                const VariableId home = model_.find(unknown[0]);
                if (home != VariableId::none && state[index(home)] == unknown)
                    part = replace(terms_, part, unknown, terms_.value(stage_origin(terms_), unknown[0]));
            });
            const bool is_trivial = part.is(Op::equal) && part[0] == part[1];
            if (!is_trivial && !part.has(Op::fresh) && !has_summary(part)) parts.push_back(part);
        }
        return terms_.conjunction(parts);
    }

    Model& model_;
    Terms& terms_;
    Network network_;
    std::size_t first_test_ = 0;  // among the network's steps
    const deduction::Allowance allowance_, care_;
    Statistics& statistics_;
    std::vector<VariableId> findings_;
    std::vector<VariableId> tested_;  // on the way to the stage at hand
    Set<VariableId> idle_;            // those that were so at some stage, and are from then on a last resort
    std::vector<Advice> stages_;
};

}  // namespace

std::optional<Advice> find_branching_plan(Query& query, Statistics& statistics) {
    const Achievers achievers(query.theory, query.terms);
    if (!achievers.may_branch()) return std::nullopt;
    const PhaseTimer timer(statistics, "search");
    const Numbers numbers;
    const Guesses guesses;
    for (const Effort& effort : branching_efforts) {
        Model model(query, achievers, effort, numbers, guesses);
        std::optional<Network> network = ground(model);
        if (!network || !network->goal) break;
        if (std::optional<Advice> advice = Brancher(model, std::move(*network), statistics).run()) {
            statistics.strategy = "findings";
            return advice;
        }
        if (!model.summarised) break;
    }
    return std::nullopt;
}

}  // namespace hence::guide::open

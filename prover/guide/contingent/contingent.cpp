#include "prover/guide/contingent/contingent.hpp"

#include <utility>

#include "prover/guide/contingent/cheapest.hpp"
#include "prover/guide/contingent/path_finder.hpp"
#include "prover/guide/open/branching.hpp"

namespace hence::guide {
namespace contingent {
namespace {

// Finds a route from a belief, and then works back along it, settling each other thing that may be seen on the way.
class Planner {
public:
    Planner(Model& model, Lemmas& lemmas, Statistics& statistics)
        : model_(model), lemmas_(lemmas), finder_(model, lemmas_, statistics) {}

    std::optional<LemmaId> run() {
        open(model_.initial);
        while (!attempts_.empty()) {
            Attempt& attempt = attempts_.back();
            if (lemmas_.find(attempt.start)) {
                close();
            } else if (!attempt.route.empty()) {
                work_back(attempt);
            } else if (std::optional<Route> route = finder_.find(attempt.start, std::exchange(has_failed_, false))) {
                attempt.route = std::move(*route);
            } else {
                fail();
            }
        }
        return lemmas_.find(model_.initial);
    }

private:
    struct Attempt {
        Belief start;
        std::size_t ruled_out;  // how many beliefs were, before it began
        Route route = {};       // the legs that have no lemma yet
    };

    // Chance can lead back to where an attempt began, which is of no use to it.
    bool may_circle() const { return model_.first_chance != model_.first_uncertain; }

    void open(const Belief& start) {
        attempts_.push_back({start, lemmas_.ruled_out.size()});
        if (may_circle()) lemmas_.ruled_out.push_back(start);
    }

    // What failed only for leading back here may now succeed.
    void close() {
        if (may_circle()) lemmas_.ruled_out.resize(attempts_.back().ruled_out);
        attempts_.pop_back();
    }

    // An attempt that only looked on its way here fails too, since this belief is a part of its own.
    void fail() {
        const Belief failed = attempts_.back().start;
        if (!may_circle()) lemmas_.ruled_out.push_back(failed);
        while (!attempts_.empty() && model_.includes(attempts_.back().start, failed)) attempts_.pop_back();
        if (!attempts_.empty()) attempts_.back().route.clear();
        has_failed_ = true;
    }

    void work_back(Attempt& attempt) {
        Route& route = attempt.route;
        const Belief& before = route.size() == 1 ? attempt.start : route[route.size() - 2].after;
        if (!lemmas_.find(before)) {
            for (const Result& result : model_.results(before, model_[route.back().move])) {
                if (!lemmas_.find(result.belief)) return open(result.belief);
            }
            lemmas_.add(before, route.back().move);
        }
        route.pop_back();
    }

    Model& model_;
    Lemmas& lemmas_;
    PathFinder finder_;
    std::vector<Attempt> attempts_;
    bool has_failed_ = false;
};

// While it lives, spending more than so much throws Exhausted. Any operation on diagrams may be the one that blows up.
class Ration {
public:
    struct Exhausted : std::exception {};

    Ration(Budget& budget, std::uint64_t work) : budget_(budget), outer_(std::move(budget.on_poll)) {
        budget.on_poll = [this, work, began = budget.spent()] {
            if (outer_) outer_();
            if (budget_.spent() - began > work) throw Exhausted();
        };
    }
    ~Ration() { budget_.on_poll = std::move(outer_); }
    Ration(const Ration&) = delete;
    Ration& operator=(const Ration&) = delete;

private:
    Budget& budget_;
    std::function<void()> outer_;
};

// Given what some plan costs.
Guidance make_cheapest(Model& model, Advice known, const Rational& cost) {
    const auto has_cost = [](const Move& move) { return move.cost.has_value(); };
    if (model.query.theory.metric || !std::ranges::all_of(model.moves, has_cost))
        return {.reason = "a plan was found, but the search by cases can compare only fixed costs"};
    if (!model.gap.empty()) return {.reason = "a plan was found, but " + model.gap};
    return {Guidance::Kind::found, find_cheaper_plan(model, cost).value_or(std::move(known))};
}

enum class Aim : std::uint8_t { any_plan, cheapest };

Guidance search_beliefs(Aim aim, Query& query, Statistics& statistics) {
    using Kind = Guidance::Kind;
    Model model = [&] {
        const PhaseTimer timer(statistics, "ground");
        return Model(sketch(query), query);
    }();
    if (model.initial.worlds == Diagram::never)
        return {Kind::undecided, {}, "no state meets all that is said of t-now"};
    const PhaseTimer timer(statistics, "search");
    statistics.facts = model.first_chance + (model.size() - model.first_uncertain) / 2;
    statistics.operators = model.moves.size();
    statistics.strategy = "cases";
    Lemmas lemmas(model);
    if (const std::optional<LemmaId> first = Planner(model, lemmas, statistics).run()) {
        if (aim == Aim::cheapest) return make_cheapest(model, lemmas.advice(*first), lemmas.cost(*first));
        return {Kind::found, lemmas.advice(*first)};
    }
    const std::string reason = "no plan reaches the goal in every case";
    return model.gap.empty() ? Guidance{Kind::impossible, {}, reason}
                             : Guidance{Kind::undecided, {}, reason + " that was considered, but " + model.gap};
}

constexpr const char* too_many_cases = "there are too many cases to go through";

// Nothing if the work runs out.
std::optional<Guidance> search_beliefs_within(std::uint64_t work, Aim aim, Query& query, Statistics& statistics) {
    try {
        const Ration ration(query.budget, work);
        return search_beliefs(aim, query, statistics);
    } catch (const Ration::Exhausted&) {
        return std::nullopt;
    }
}

}  // namespace
}  // namespace contingent

// Beliefs hold only values that the theory names. Where that may be the trouble, they are not searched for long before
// the open-world guide has had its turn.
Guidance advise_by_cases(Query& query, Statistics& statistics, std::uint64_t work) {
    const std::uint64_t first_work = work == UINT64_MAX ? work : std::min<std::uint64_t>(work, 2'000'000);
    std::optional<Guidance> guidance =
        contingent::search_beliefs_within(first_work, contingent::Aim::any_plan, query, statistics);
    if (guidance && guidance->kind != Guidance::Kind::undecided) return std::move(*guidance);
    if (std::optional<Advice> advice = open::find_branching_plan(query, statistics))
        return {Guidance::Kind::found, std::move(*advice)};
    if (!guidance && first_work < work)
        guidance = contingent::search_beliefs_within(work, contingent::Aim::any_plan, query, statistics);
    return std::move(guidance).value_or(Guidance{.reason = contingent::too_many_cases});
}

Guidance advise_cheapest_by_cases(Query& query, Statistics& statistics, std::uint64_t work) {
    return contingent::search_beliefs_within(work, contingent::Aim::cheapest, query, statistics)
        .value_or(Guidance{.reason = contingent::too_many_cases});
}

}  // namespace hence::guide

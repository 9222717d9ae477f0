#include "prover/guide/economy/investment.hpp"

#include <algorithm>
#include <limits>

#include "prover/guide/economy/mutation.hpp"
#include "prover/guide/economy/simulation.hpp"

namespace hence::guide::economy {
namespace {

constexpr double unreached = std::numeric_limits<double>::infinity();

struct Candidate {
    BuildOrder build;
    double lateness = unreached;  // the makespan, smoothed
};

// Small economies are soon exhausted. Past some hundreds of steps, proving the plan takes a while in any case.
double work_for(Amount plan_steps) {
    const auto steps = static_cast<double>(plan_steps);
    return std::min(1000 * steps * steps, std::clamp(steps * steps * steps / 80, 3.2e6, 2.8e7));
}

class Investor {
public:
    Investor(const Economy& economy, const Survey& survey, Budget& budget)
        : survey_(survey),
          budget_(budget),
          expansion_(economy, survey, budget),
          simulation_(economy, survey, budget),
          mutator_(survey) {}

    std::optional<Schedule> run(std::vector<MeansId> wishes, Effort effort) {
        Candidate first{{std::move(wishes)}};
        for (std::uint32_t i = 0; i < survey_.means().size(); ++i) first.build.preferred.push_back(MeansId{i});
        if (!assess(first, unreached) || survey_.means().empty()) return best_;
        patience_ = std::min(max_steps, 4 * best_steps_ + 1000);
        invest_greedily(first);
        if (effort == Effort::thorough) evolve(std::move(first), work_for(best_steps_));
        return best_;
    }

private:
    // Whether the candidate's lateness is at most `bar`. Keeps the best schedule seen.
    bool assess(Candidate& candidate, double bar) {
        if (!expansion_.expand(candidate.build, patience_)) return false;
        if (!simulation_.run(expansion_, static_cast<Tick>(std::min(1.1 * bar, 4e18)))) return false;
        const Tick makespan = simulation_.makespan();
        if (!best_) closing_steps_ = std::clamp<Amount>(simulation_.steps() / 30, 1, 64);
        if (!best_ || std::pair(makespan, simulation_.steps()) < std::pair(best_->makespan, best_steps_)) {
            best_ = simulation_.schedule();
            best_steps_ = simulation_.steps();
        }
        candidate.lateness = (static_cast<double>(makespan) + simulation_.closing_time(closing_steps_)) / 2;
        return candidate.lateness <= bar;
    }

    // Adds investments at the front or the back, in growing lots, while that helps.
    void invest_greedily(Candidate& candidate) {
        const std::uint64_t stop = budget_.spent() + static_cast<std::uint64_t>(work_for(best_steps_));
        for (bool improved = true; improved && budget_.spent() < stop;) {
            Candidate best = candidate;
            for (const MeansId means : mutator_.investments()) {
                for (const bool early : {false, true}) {
                    for (Amount count = 1; count <= best_steps_; count *= 2) {
                        Candidate trial = candidate;
                        std::vector<MeansId>& wishes = trial.build.wishes;
                        wishes.insert(early ? wishes.begin() : wishes.end(), count, means);
                        if (!assess(trial, candidate.lateness * 1.25)) break;
                        if (trial.lateness < best.lateness) best = std::move(trial);
                    }
                }
            }
            improved = best.lateness < candidate.lateness;
            candidate = std::move(best);
        }
    }

    // One more barracks pays only once the rest is fitted around it, so a few such changes at a time are each given a
    // short anneal before they are judged.
    void evolve(Candidate first, double work) {
        constexpr std::size_t survivors = 2;
        constexpr int generations = 8;
        const auto share = [&](double part) { return static_cast<std::uint64_t>(work * part); };
        anneal(first, share(0.03));
        std::vector<Candidate> field{std::move(first)};
        for (int generation = 0; generation < generations; ++generation) {
            const std::uint64_t stop = budget_.spent() + share(0.67 / generations);
            for (std::size_t i = 0; field.size() < 2 * survivors; ++i) field.push_back(restructured(field[i]));
            const std::uint64_t each = (stop - std::min(stop, budget_.spent())) / field.size();
            for (Candidate& candidate : field) anneal(candidate, each);
            std::ranges::stable_sort(field, {}, &Candidate::lateness);
            field.resize(survivors);
        }
        for (Candidate& candidate : field) anneal(candidate, share(0.15 / survivors));
        anneal(*std::ranges::min_element(field, {}, &Candidate::lateness), share(0.15));
    }

    // With more, or fewer, of the next kind of investment that is not plainly a waste.
    Candidate restructured(const Candidate& parent) {
        constexpr std::size_t places = 6;
        const std::vector<MeansId>& investments = mutator_.investments();
        Candidate best;
        for (std::size_t kinds = std::min<std::size_t>(investments.size(), 4); kinds > 0 && best.lateness == unreached;
             --kinds) {
            const MeansId means = investments[turn_++ % investments.size()];
            const auto had = static_cast<std::size_t>(std::ranges::count(parent.build.wishes, means));
            const std::size_t count = 1 + mutator_.below(had / 3 + 1);
            const bool fewer = had > 1 && mutator_.below(3) == 0;
            for (std::size_t place = 1; place <= (fewer ? 1 : places); ++place) {
                Candidate trial = parent;
                std::vector<MeansId>& wishes = trial.build.wishes;
                if (fewer) {
                    erase_last(wishes, means, count);
                } else {
                    wishes.insert(wishes.begin() + static_cast<std::ptrdiff_t>(wishes.size() * place / places), count,
                                  means);
                }
                if (assess(trial, std::min(best.lateness, parent.lateness * 1.1))) best = std::move(trial);
            }
        }
        return best.lateness == unreached ? parent : best;
    }

    // Makes wishes of what means-ends analysis filled in, so that they can be moved. The commonest order stays
    // implicit: it is the slack that the others are fitted around.
    void spell_out(Candidate& candidate) {
        expansion_.expand(candidate.build, patience_);
        std::vector<Amount> totals(survey_.means().size());
        const auto runs = [&](MeansId means) {
            return survey_[means].gathers ? lots(totals[index(means)], survey_[means].gain) : totals[index(means)];
        };
        Candidate spelt{{{}, candidate.build.preferred}};
        std::vector<MeansId>& wishes = spelt.build.wishes;
        MeansId commonest{};
        for (const Order& order : expansion_.orders()) {
            const Amount before = runs(order.means);
            totals[index(order.means)] += order.amount;
            wishes.insert(wishes.end(), runs(order.means) - before, order.means);
            if (runs(order.means) > runs(commonest)) commonest = order.means;
        }
        if (!survey_.is_capital(survey_[commonest].product)) std::erase(wishes, commonest);
        if (assess(spelt, candidate.lateness * 1.05)) candidate = std::move(spelt);
    }

    void anneal(Candidate& best, std::uint64_t work) {
        constexpr double heat = 0.01;
        const std::uint64_t stop = budget_.spent() + work;
        spell_out(best);
        Candidate current = best;
        Candidate trial;
        while (budget_.spent() < stop) {
            const double left = static_cast<double>(stop - budget_.spent()) / static_cast<double>(work);
            const double luck = static_cast<double>(mutator_.below(1024)) / 1024;
            budget_.spend(4);
            trial.build = current.build;
            mutator_.mutate(trial.build);
            if (trial.build == current.build || !assess(trial, current.lateness * (1 + heat * left * luck * luck)))
                continue;
            std::swap(current, trial);
            if (current.lateness < best.lateness) best = current;
        }
    }

    const Survey& survey_;
    Budget& budget_;
    MeansEnds expansion_;
    Simulation simulation_;
    Mutator mutator_;
    Amount patience_ = max_steps;
    Amount closing_steps_ = 1;
    std::size_t turn_ = 0;
    std::optional<Schedule> best_;
    Amount best_steps_ = 0;
};

}  // namespace

std::optional<Schedule> invest(const Economy& economy, const Survey& survey, std::vector<MeansId> wishes, Effort effort,
                               Budget& budget) {
    return Investor(economy, survey, budget).run(std::move(wishes), effort);
}

}  // namespace hence::guide::economy

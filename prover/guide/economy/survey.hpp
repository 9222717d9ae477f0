// What can be told about an economy without planning: which recipes can ever help, what part each resource plays,
// and whether some resource is sure to run short.
#pragma once

#include <optional>

#include "logic/budget.hpp"
#include "prover/guide/economy/economy.hpp"

namespace hence::guide::economy {

enum class MeansId : std::uint32_t {};

// A recipe seen as a way to get one of its products.
struct Means {
    RecipeId recipe;
    ResourceId product;
    Amount gain;
    bool gathers;  // the recipe uses nothing up, so it can run at any time without robbing another
};

struct Shortage {
    enum class Cause : std::uint8_t {
        no_producer,
        cycle,  // whatever produces it needs, in the end, more of it than there is
    };
    ResourceId resource;
    Cause cause;
};

class Survey {
public:
    Survey(const Economy& economy, Budget& budget);

    // Those that can run and that lead to the goal, the fastest producers first.
    const std::vector<Means>& means() const { return means_; }
    const Means& operator[](MeansId id) const { return means_[index(id)]; }

    // Whether some recipe needs more of it than it uses up, as with workers and buildings. Only then can it pay to
    // make more than the goal calls for.
    bool is_capital(ResourceId resource) const { return capital_[index(resource)] != 0; }

    // No plan has fewer. It is not counted far past `max_steps`.
    Amount least_steps() const { return least_steps_; }

    // If there is one, there is no plan.
    const std::optional<Shortage>& shortage() const { return shortage_; }

private:
    void find_runnable(Budget& budget);
    void find_means(Budget& budget);
    Shortage blame(ResourceId resource) const;
    std::optional<Shortage> count_demand(Budget& budget);
    bool in_reach(const Use& use) const;

    const Economy& economy_;
    std::vector<Amount> stock_;
    std::vector<std::uint8_t> runnable_, growing_, capital_;
    std::vector<Means> means_;
    Amount least_steps_ = 0;
    std::optional<Shortage> shortage_;
};

}  // namespace hence::guide::economy

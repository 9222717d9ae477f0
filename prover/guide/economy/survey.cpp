#include "prover/guide/economy/survey.hpp"

#include <algorithm>

namespace hence::guide::economy {

Survey::Survey(const Economy& economy, Budget& budget)
    : economy_(economy),
      stock_(economy.expected_stock()),
      runnable_(economy.recipes.size()),
      growing_(stock_.size()),
      capital_(stock_.size()) {
    find_runnable(budget);
    find_means(budget);
    const auto missed = std::ranges::find_if(economy.goal.uses, [&](const Use& use) { return !in_reach(use); });
    shortage_ = missed == economy.goal.uses.end() ? count_demand(budget) : blame(missed->resource);
}

bool Survey::in_reach(const Use& use) const {
    return growing_[index(use.resource)] != 0 || stock_[index(use.resource)] >= use.need;
}

void Survey::find_runnable(Budget& budget) {
    for (bool changed = true; changed;) {
        changed = false;
        budget.spend(economy_.recipes.size());
        for (std::size_t i = 0; i < economy_.recipes.size(); ++i) {
            const Recipe& recipe = economy_.recipes[i];
            if (runnable_[i] != 0 || recipe.underway) continue;
            if (!std::ranges::all_of(recipe.uses, [&](const Use& use) { return in_reach(use); })) continue;
            runnable_[i] = 1;
            changed = true;
            for (const Use& use : recipe.uses) {
                if (use.gain() > 0) growing_[index(use.resource)] = 1;
            }
        }
    }
}

void Survey::find_means(Budget& budget) {
    std::vector<ResourceId> wanted;
    const auto want = [&](const Recipe& recipe) {
        for (const Use& use : recipe.uses) {
            if (use.need > 0 && !std::ranges::contains(wanted, use.resource)) wanted.push_back(use.resource);
        }
    };
    want(economy_.goal);
    for (std::size_t next = 0; next < wanted.size(); ++next) {
        budget.spend(economy_.recipes.size());
        const ResourceId product = wanted[next];
        for (std::uint32_t i = 0; i < economy_.recipes.size(); ++i) {
            const Recipe& recipe = economy_.recipes[i];
            const auto made = std::ranges::find(recipe.uses, product, &Use::resource);
            if (runnable_[i] == 0 || made == recipe.uses.end() || made->gain() <= 0) continue;
            const bool gathers = std::ranges::all_of(recipe.uses, [](const Use& use) { return use.gain() >= 0; });
            means_.push_back({RecipeId{i}, product, made->gain(), gathers});
            want(recipe);
            for (const Use& use : recipe.uses) {
                if (use.need > std::max<Amount>(-use.gain(), 0)) capital_[index(use.resource)] = 1;
            }
        }
    }
    std::ranges::stable_sort(means_, std::greater(), [&](const Means& means) {
        return static_cast<double>(means.gain) / static_cast<double>(economy_[means.recipe].duration);
    });
}

// Follows what is lacking down to a resource that nothing produces, or round to one already met.
Shortage Survey::blame(ResourceId resource) const {
    const auto produces = [&](const Use& use) { return use.resource == resource && use.gain() > 0; };
    for (std::vector<bool> met(stock_.size()); !met[index(resource)];) {
        met[index(resource)] = true;
        const auto producer = std::ranges::find_if(economy_.recipes, [&](const Recipe& recipe) {
            return !recipe.underway && std::ranges::any_of(recipe.uses, produces);
        });
        if (producer == economy_.recipes.end()) return {resource, Shortage::Cause::no_producer};
        resource = std::ranges::find_if(producer->uses, [&](const Use& use) { return !in_reach(use); })->resource;
    }
    return {resource, Shortage::Cause::cycle};
}

// A resource with one producer fixes how often that must run at least, and so how much it uses up of the others.
// Every round gives true lower bounds, so it is safe to stop before they settle, which in a cycle they may never do.
std::optional<Shortage> Survey::count_demand(Budget& budget) {
    std::vector<std::size_t> producers(stock_.size());
    for (const Means& means : means_) ++producers[index(means.product)];
    std::vector<Amount> spent(stock_.size());
    std::vector<Amount> level(stock_.size());
    std::vector<Amount> runs(economy_.recipes.size());
    for (const Use& use : economy_.goal.uses) spent[index(use.resource)] = use.need;

    for (std::size_t round = 0; round < stock_.size(); ++round) {
        budget.spend(means_.size());
        for (const Means& means : means_) {
            const std::size_t product = index(means.product);
            const Amount lacking = std::max(spent[product], level[product]) - stock_[product];
            const Amount more = std::min(lots(lacking, means.gain), max_steps + 1) - runs[index(means.recipe)];
            if (producers[product] > 1 || more <= 0) continue;
            runs[index(means.recipe)] += more;
            least_steps_ += more;
            for (const Use& use : economy_[means.recipe].uses) {
                Amount& total = spent[index(use.resource)];
                total = std::min(total + more * std::max<Amount>(-use.gain(), 0), max_amount * max_steps);
                level[index(use.resource)] = std::max(level[index(use.resource)], use.need);
            }
        }
    }
    for (std::uint32_t i = 0; i < stock_.size(); ++i) {
        if (growing_[i] == 0 && spent[i] > stock_[i]) return blame(ResourceId{i});
    }
    return std::nullopt;
}

}  // namespace hence::guide::economy

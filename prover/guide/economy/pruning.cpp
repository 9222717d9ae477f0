#include "prover/guide/economy/pruning.hpp"

#include <algorithm>
#include <ranges>
#include <set>

namespace hence::guide::economy {
namespace {

// For each use of each start in turn, how much less of the resource there could have been.
std::vector<Amount> margins(const Economy& economy, const std::vector<Batch>& batches, const std::vector<Moment>& order,
                            std::vector<Amount>& stock) {
    std::vector<Amount> found;
    std::vector<std::multiset<Amount>> kept(stock.size(), {0});
    for (const Moment& moment : order) {
        const Batch& batch = batches[moment.batch];
        for (const Use& use : economy[batch.recipe].uses) {
            std::multiset<Amount>& levels = kept[index(use.resource)];
            Amount& left = stock[index(use.resource)];
            left += batch.count * (moment.starts ? -use.take : use.give);
            if (use.keep > 0) moment.starts ? levels.insert(use.keep) : levels.erase(levels.find(use.keep));
            if (moment.starts) found.push_back(left - std::max(use.need - use.take, *levels.rbegin()));
        }
    }
    return found;
}

// Goes back from the goal, dropping each step whose gains nothing after it would miss.
bool drop_unmissed(const Economy& economy, std::vector<Batch>& batches) {
    const std::vector<Moment> order = moments(economy, batches);
    std::vector<Amount> spare = economy.stock;
    std::vector<Amount> at_starts = margins(economy, batches, order, spare);
    for (const Use& use : economy.goal.uses) spare[index(use.resource)] -= use.need;
    bool dropped = false;
    for (const auto& moment : order | std::views::reverse) {
        Batch& batch = batches[moment.batch];
        const std::vector<Use>& uses = economy[batch.recipe].uses;
        if (moment.starts) {
            for (auto use = uses.rbegin(); use != uses.rend(); ++use, at_starts.pop_back()) {
                spare[index(use->resource)] = std::min(spare[index(use->resource)], at_starts.back());
            }
        } else if (!economy[batch.recipe].underway) {
            Amount count = batch.count;
            for (const Use& use : uses) {
                if (use.gain() > 0) count = std::min(count, spare[index(use.resource)] / use.gain());
            }
            for (const Use& use : uses) spare[index(use.resource)] -= count * use.gain();
            batch.count -= count;
            dropped = dropped || count > 0;
        }
    }
    std::erase_if(batches, [](const Batch& batch) { return batch.count == 0; });
    return dropped;
}

}  // namespace

std::vector<Moment> moments(const Economy& economy, const std::vector<Batch>& batches) {
    std::vector<Moment> order;
    for (std::size_t i = 0; i < batches.size(); ++i) {
        const Recipe& recipe = economy[batches[i].recipe];
        if (!recipe.underway) order.push_back({batches[i].start, true, i});
        order.push_back({batches[i].start + recipe.duration, false, i});
    }
    std::ranges::sort(order);
    return order;
}

void prune(const Economy& economy, Schedule& schedule, Budget& budget) {
    do {
        budget.spend(16 * schedule.batches.size());
    } while (drop_unmissed(economy, schedule.batches));
}

}  // namespace hence::guide::economy
